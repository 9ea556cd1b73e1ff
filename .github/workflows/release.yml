# A tag vVERSION builds every package and drafts a release. A manual run builds them and keeps them as an artifact.
name: Release

on:
  push:
    tags: ['v*']
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  check:
    runs-on: ubuntu-22.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with: { node-version: 22 }
      - name: The tag names this version
        if: github.ref_type == 'tag'
        run: test "$GITHUB_REF_NAME" = "v$(node -p "require('./package.json').version")"
      - run: bash .ci/run

  build:
    needs: check
    strategy:
      matrix:
        include:
          - { runner: ubuntu-24.04, targets: deb rpm AppImage }
          - { runner: ubuntu-24.04-arm, targets: deb rpm AppImage }
          - { runner: macos-15, targets: dmg }
          - { runner: macos-15-intel, targets: dmg }
          - { runner: windows-2025, targets: nsis }
          - { runner: windows-11-arm, targets: nsis }
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with: { node-version: 22 }
      - run: npm ci --ignore-scripts
      - name: Download Electron, with no fallback
        run: node node_modules/electron/install.js
      - name: Add rpmbuild, and the Windows binaries that WSL needs
        if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y rpm && npm run prepack
      - name: Build
        env:
          TARGETS: ${{ matrix.targets }}
          MAC_CERTIFICATE: ${{ secrets.MAC_CERTIFICATE }}
          CSC_KEY_PASSWORD: ${{ secrets.MAC_CERTIFICATE_PASSWORD }}
          APPLE_ID: ${{ secrets.APPLE_ID }}
          APPLE_APP_SPECIFIC_PASSWORD: ${{ secrets.APPLE_APP_SPECIFIC_PASSWORD }}
          APPLE_TEAM_ID: ${{ secrets.APPLE_TEAM_ID }}
          WINDOWS_SIGN_COMMAND: ${{ secrets.WINDOWS_SIGN_COMMAND }}
        run: |
          # electron-builder takes an empty CSC_LINK for a path.
          if [[ $RUNNER_OS == macOS && -n $MAC_CERTIFICATE ]]; then export CSC_LINK=$MAC_CERTIFICATE; fi
          read -ra targets <<<"$TARGETS"
          npm run package -- "${targets[@]}"
      - uses: actions/upload-artifact@v4
        with:
          name: packages-${{ matrix.runner }}
          if-no-files-found: error
          path: |
            release/*.deb
            release/*.rpm
            release/*.AppImage
            release/*.dmg
            release/*.exe

  release:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
        with: { persist-credentials: false }
      - uses: actions/setup-node@v4
        with: { node-version: 22 }
      - run: npm ci --ignore-scripts
      - uses: actions/download-artifact@v4
        with: { pattern: packages-*, merge-multiple: true, path: release }
      - run: npm pack --pack-destination release
      - name: Write the checksums, the manifests and the APT index
        env:
          APT_SIGNING_KEY: ${{ secrets.APT_SIGNING_KEY }}
        run: |
          if [[ -n $APT_SIGNING_KEY ]]; then
            gpg --batch --import <<<"$APT_SIGNING_KEY"
            APT_SIGNING_KEY_ID=$(gpg --list-secret-keys --with-colons | awk -F: '$1 == "sec" { print $5; exit }')
            export APT_SIGNING_KEY_ID
          fi
          npx tsx build/packaging/release.ts release
      - if: github.ref_type != 'tag'
        uses: actions/upload-artifact@v4
        with: { name: release, path: release }
      - if: github.ref_type == 'tag'
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" release/* --draft --verify-tag --generate-notes
