// RHEL 8's <assert.h> declares __assert_fail each time that it is read. That
// function keeps the other name that prelude.cuh gave it.
#pragma push_macro("__assert_fail")
#undef __assert_fail
#define __assert_fail __warp_tidy_assert_fail
#include_next <assert.h>
#pragma pop_macro("__assert_fail")
