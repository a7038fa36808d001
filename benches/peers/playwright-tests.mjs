// Three tests of benches/tests/01, written by hand for Playwright with the locators that tester finds.
export const tests = {
  async pydocs(page, url) {
    await page.goto(url);
    await page.getByRole('link', { name: 'Tutorial', exact: true }).click();
    await page.getByRole('heading', { name: 'The Python Tutorial' }).waitFor();
    await page.waitForURL(/tutorial/);
  },
  async gitea(page, url) {
    await page.goto(url);
    await page.getByRole('link', { name: 'Sign In' }).click();
    await page.getByLabel('Username or Email Address').fill('alice');
    await page.getByLabel('Password', { exact: true }).fill(process.env.PASSWORD);
    await page.getByRole('button', { name: 'Sign In', exact: true }).click();
    await page.waitForFunction(() => globalThis.document.title.includes('Dashboard'));
    await page.getByRole('link', { name: 'Register' }).waitFor({ state: 'hidden' });
  },
  async django(page, url) {
    await page.goto(`${url}/admin/login/`);
    await page.getByLabel('Username').fill('admin');
    await page.getByLabel('Password').fill(process.env.PASSWORD);
    await page.getByRole('button', { name: 'Log in' }).click();
    await page.getByLabel('Password').waitFor({ state: 'hidden' });
    await page.goto(`${url}/admin/auth/user/`);
    await page.getByRole('link', { name: 'customer03' }).click();
    await page.getByLabel('First name').fill(`Ada ${process.env.RUN}`);
    await page.getByLabel('Staff status').uncheck();
    await page.getByRole('button', { name: 'Save and continue editing' }).click();
    await page.getByText('was changed successfully').waitFor();
    await page.reload();
    if ((await page.getByLabel('First name').inputValue()) !== `Ada ${process.env.RUN}`) throw new Error('the name was not saved');
    if (!(await page.getByLabel('Active').isChecked())) throw new Error('the user is not active');
  },
};

export const launchOptions = {
  executablePath: process.env.CHROME_PATH ?? '/usr/bin/chromium-headless-shell',
  args: ['--disable-gpu', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost'],
};
export const viewport = { width: 1280, height: 800 };
