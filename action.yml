name: reenact
description: Check that crashes stay fixed in a new APK, or find the steps to a crash

inputs:
  command:
    description: "`replay` fails unless every script is fixed. `reproduce` fails unless the steps are found."
    default: replay
  path:
    description: For replay, a script or a folder of them. For reproduce, a crash report or a folder of them.
    required: true
  apk:
    description: Your own app, or a folder of its splits
    required: true
  device:
    description: "`jvm` or `emulator`"
    default: jvm
  api-level:
    description: The Android level. By default the JVM takes the script's or the APK's, and the emulator 34.
    default: ""
  mapping:
    description: The R8 mapping of that build
    default: ""
  config:
    description: A config with a log-in, inputs and secrets
    default: ""
  out:
    description: The folder for the results, and for replay's junit.xml
    default: reenact-out

runs:
  using: composite
  steps:
    - name: Check the inputs, and install reenact
      shell: bash
      env:
        INPUT_COMMAND: ${{ inputs.command }}
        INPUT_DEVICE: ${{ inputs.device }}
      run: bash "$GITHUB_ACTION_PATH/.github/action/install.sh"

    - name: Run on the JVM
      if: inputs.device == 'jvm'
      shell: bash
      env:
        REENACT_COMMAND: ${{ inputs.command }}
        REENACT_PATH: ${{ inputs.path }}
        REENACT_APK: ${{ inputs.apk }}
        REENACT_DEVICE: jvm${{ inputs.api-level && ':' || '' }}${{ inputs.api-level }}
        REENACT_MAPPING: ${{ inputs.mapping }}
        REENACT_CONFIG: ${{ inputs.config }}
        REENACT_OUT: ${{ inputs.out }}
      run: bash "$GITHUB_ACTION_PATH/.github/action/run.sh"

    - name: Run on an emulator
      if: inputs.device == 'emulator'
      uses: reactivecircus/android-emulator-runner@v2
      env:
        REENACT_ACTION: ${{ github.action_path }}
        REENACT_COMMAND: ${{ inputs.command }}
        REENACT_PATH: ${{ inputs.path }}
        REENACT_APK: ${{ inputs.apk }}
        REENACT_DEVICE: adb
        REENACT_MAPPING: ${{ inputs.mapping }}
        REENACT_CONFIG: ${{ inputs.config }}
        REENACT_OUT: ${{ inputs.out }}
      with:
        api-level: ${{ inputs.api-level || 34 }}
        target: google_apis
        arch: x86_64
        profile: pixel_2
        disk-size: 2G
        script: bash "$REENACT_ACTION/.github/action/run.sh"
