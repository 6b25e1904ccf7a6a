# Builds every package. A tag's packages go in a draft release. See docs/install.md.
name: release
on:
  push:
    tags: ['v*']
  workflow_dispatch:
permissions:
  contents: read

# No job restores a cache, so a release holds only what was built from its commit.
jobs:
  packages:
    runs-on: ubuntu-24.04
    container: debian:12
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends dpkg-dev file python3
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - run: tools/dev build
      - name: Check that the tag names this version
        if: github.ref_type == 'tag'
        run: test "$(build/bin/warp-tidy --version)" = "warp-tidy ${GITHUB_REF_NAME#v}"
      - name: Pack
        run: |
          cpack --config build/CPackConfig.cmake -G 'TGZ;DEB'
          tools/package/make_wheel.py build
          mkdir dist
          mv build/warp-tidy-*.tar.gz build/warp-tidy_*.deb build/warp_tidy-*.whl dist
      - uses: actions/upload-artifact@v6
        with:
          name: packages
          path: dist
          if-no-files-found: error

  extension:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 22
          package-manager-cache: false
      - run: npm ci --ignore-scripts && npm run package
        working-directory: tools/vscode
      - uses: actions/upload-artifact@v6
        with:
          name: extension
          path: tools/vscode/*.vsix
          if-no-files-found: error

  try:
    needs: packages
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix:
        image: ['almalinux:8', 'almalinux:9', 'ubuntu:22.04', 'debian:12']
    container: ${{ matrix.image }}
    defaults:
      run:
        shell: bash
    steps:
      - name: Install a compiler's headers and Python
        run: |
          if command -v dnf; then
            dnf install -y gcc-c++ gzip python3.12 python3.12-pip tar
            python3.12 -m venv "$RUNNER_TEMP/venv"
          else
            apt-get update && apt-get install -y --no-install-recommends g++ python3-venv
            python3 -m venv "$RUNNER_TEMP/venv"
          fi
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v6
        with:
          name: packages
          path: dist
      - name: The tarball
        run: |
          mkdir "$RUNNER_TEMP/tarball"
          tar -xf dist/*.tar.gz -C "$RUNNER_TEMP/tarball" --strip-components=1
          test/Install/Inputs/lints.sh "$RUNNER_TEMP/tarball/bin/warp-tidy"
      - name: The wheel
        run: |
          "$RUNNER_TEMP/venv/bin/pip" install --no-index dist/*.whl
          test/Install/Inputs/lints.sh "$RUNNER_TEMP/venv/bin/warp-tidy"
      - name: The Debian package
        if: matrix.image == 'debian:12'
        run: |
          apt-get install -y --no-install-recommends ./dist/*.deb
          test/Install/Inputs/lints.sh /usr/bin/warp-tidy

  draft:
    if: github.event_name == 'push'
    needs: [extension, try]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v6
        with:
          merge-multiple: true
          path: dist
      - name: Draft the release
        working-directory: dist
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
        run: |
          sha256sum warp* >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes ./*
