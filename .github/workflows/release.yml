# Linted, and never run: this repository has not been on GitHub.
name: Release binaries

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    runs-on: ${{ matrix.system }}
    timeout-minutes: 60
    strategy:
      matrix:
        include:
          - { system: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { system: macos-latest, target: aarch64-apple-darwin }
          - { system: windows-latest, target: x86_64-pc-windows-msvc, suffix: .exe }
    defaults:
      run:
        shell: bash
    env:
      TARGET: ${{ matrix.target }}
      BINARY: target/${{ matrix.target }}/release/reenact${{ matrix.suffix }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal --target "$TARGET"
      - run: cargo +1.95 build --release --locked -p reenact-cli --target "$TARGET"
      - name: The binary reproduces the demo's crash
        run: '"$BINARY" demo --out demo-out'
      - name: Pack it with its licences
        run: |
          mkdir "reenact-$TARGET"
          cp "$BINARY" README.md LICENSE-* "reenact-$TARGET"
          tar -czf "reenact-$TARGET.tar.gz" "reenact-$TARGET"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: reenact-*.tar.gz

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - name: Make a draft release
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          sha256sum reenact-*.tar.gz >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --generate-notes reenact-*.tar.gz SHA256SUMS
