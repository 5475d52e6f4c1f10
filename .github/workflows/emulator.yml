name: On an emulator

on:
  push:
    branches: [main]
  pull_request:
    paths:
      - crates/device/**
      - .github/**
      - action.yml
  workflow_dispatch:

permissions:
  contents: read

jobs:
  conformance:
    name: ${{ matrix.back-end }} on API ${{ matrix.api-level }}
    runs-on: ubuntu-latest
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        api-level: [24, 30, 36]
        back-end: [adb]
        include:
          - api-level: 34
            back-end: appium
    env:
      DEVICE: ${{ matrix.back-end == 'adb' && 'adb' || 'appium:http://127.0.0.1:4723' }}
    steps:
      - uses: actions/checkout@v5

      - name: Build
        run: |
          rustup toolchain install stable --profile minimal
          cargo +stable build --locked -p reenact-cli

      - name: Let the emulator use KVM
        run: sudo chown "$USER" /dev/kvm

      - name: Start Appium
        if: matrix.back-end == 'appium'
        run: |
          npm install --global appium@3
          appium driver install uiautomator2
          appium --address 127.0.0.1 --allow-insecure=uiautomator2:adb_shell >appium.log 2>&1 &
          curl --silent --retry 30 --retry-delay 1 --retry-connrefused http://127.0.0.1:4723/status

      - name: Run the suite on the Settings app
        uses: reactivecircus/android-emulator-runner@v2
        with:
          api-level: ${{ matrix.api-level }}
          target: google_apis
          arch: x86_64
          profile: pixel_2
          # By default it wants more than a runner has free.
          disk-size: 2G
          # Switching them off, and back on, is part of what is being tried.
          disable-animations: false
          script: target/debug/reenact doctor --conformance --package com.android.settings --device "$DEVICE" --device-timeout 90

      - name: Show Appium's log
        if: failure() && matrix.back-end == 'appium'
        run: tail -n 300 appium.log

  crashes:
    name: The test app's crashes on API ${{ matrix.api-level }}
    runs-on: ubuntu-latest
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        api-level: [30, 36]
    steps:
      - uses: actions/checkout@v5

      - name: Build the app
        run: bash .ci/signed-app "$RUNNER_TEMP/app"

      - name: Reproduce its four planted crashes
        uses: ./
        with:
          command: reproduce
          path: crates/jvm/tests/app/crashes
          apk: ${{ runner.temp }}/app/signed.apk
          device: emulator
          api-level: ${{ matrix.api-level }}

      - name: Keep the reports
        if: always()
        uses: actions/upload-artifact@v4
        with:
          name: reports-on-api-${{ matrix.api-level }}
          path: reenact-out
