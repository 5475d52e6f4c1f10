// Takes the place of the UiAutomator2 driver. Appium itself checks each route, capability and
// argument; what passes goes on to a stand-in phone, one of the URLs in REENACT_STAND_INS.
'use strict';

const {BaseDriver, errors, errorFromW3CJsonCode} = require('appium/driver');

// Each `mobile:` command's required and optional arguments, as UiAutomator2 has them.
const MOBILE = {
  activateApp: [['appId'], []],
  changePermissions: [['permissions'], ['appPackage', 'action', 'target']],
  clearApp: [['appId'], []],
  deepLink: [['url'], ['package', 'waitForLaunch']],
  getConnectivity: [[], ['services']],
  getCurrentActivity: [[], []],
  getCurrentPackage: [[], []],
  getPermissions: [[], ['type', 'appPackage']],
  getUiMode: [['mode'], []],
  hideKeyboard: [[], []],
  installApp: [['appPath'], ['timeout', 'allowTestPackages']],
  installMultipleApks: [['apks'], ['options']],
  isAppInstalled: [['appId'], []],
  isKeyboardShown: [[], []],
  isLocked: [[], []],
  pressKey: [['keycode'], []],
  queryAppState: [['appId'], []],
  replaceElementValue: [['elementId', 'text'], []],
  pullFile: [['remotePath'], []],
  pushFile: [['remotePath', 'payload'], []],
  deleteFile: [['remotePath'], []],
  setConnectivity: [[], ['wifi', 'data']],
  setUiMode: [['mode', 'value'], []],
  shell: [['command'], ['args']],
  terminateApp: [['appId'], ['timeout']],
  unlock: [[], []],
};

async function call(method, url, body) {
  const response = await fetch(url, {method, body: body && JSON.stringify(body)});
  const {value} = await response.json();
  if (!response.ok) {
    throw errorFromW3CJsonCode(value.error, value.message);
  }
  return value;
}

class StandInDriver extends BaseDriver {
  static executeMethodMap = Object.fromEntries(
    Object.entries(MOBILE).map(([name, [required, optional]]) => [
      `mobile: ${name}`,
      {command: `mobile_${name}`, params: {required, optional}},
    ]),
  );

  supportedLogTypes = {
    logcat: {description: 'Logcat', getter: () => this.post('/se/log', {type: 'logcat'})},
  };

  async createSession(...requests) {
    const [id, caps] = await super.createSession(...requests);
    const alwaysMatch = {'appium:noReset': caps.noReset, 'appium:appPackage': caps.appPackage};
    let refusal = 'REENACT_STAND_INS names no phone';
    for (const url of process.env.REENACT_STAND_INS?.split(',') ?? []) {
      try {
        const session = await call('POST', `${url}/session`, {capabilities: {alwaysMatch}});
        this.phone = `${url}/session/${session.sessionId}`;
        return [id, {...caps, ...session.capabilities}];
      } catch (error) {
        refusal = error.message;
      }
    }
    await super.deleteSession();
    throw new errors.SessionNotCreatedError(refusal);
  }

  async deleteSession() {
    try {
      await (this.phone && call('DELETE', this.phone));
    } finally {
      await super.deleteSession();
    }
  }

  get(path) {
    return call('GET', this.phone + path);
  }

  post(path, body) {
    return call('POST', this.phone + path, body);
  }

  execute(script, args) {
    return this.executeMethod(script, args);
  }

  getPageSource() {
    return this.get('/source');
  }

  getScreenshot() {
    return this.get('/screenshot');
  }

  getOrientation() {
    return this.get('/orientation');
  }

  setOrientation(orientation) {
    return this.post('/orientation', {orientation});
  }

  active() {
    return this.get('/element/active');
  }

  performActions(actions) {
    return this.post('/actions', {actions});
  }
}

for (const [name, parameters] of Object.entries(MOBILE)) {
  StandInDriver.prototype[`mobile_${name}`] = function (...values) {
    if (name === 'shell') {
      this.assertFeatureEnabled('adb_shell');
    }
    const named = Object.fromEntries(parameters.flat().map((key, place) => [key, values[place]]));
    return this.post('/execute/sync', {script: `mobile: ${name}`, args: [named]});
  };
}

module.exports = {StandInDriver};
