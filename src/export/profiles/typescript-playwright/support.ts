import path from 'node:path';
import { expect, type Locator, type Page } from '@playwright/test';

/** The folder that the tests were exported from. */
const PROJECT = path.join(__dirname, '../../..');

export function secret(name: string): string {
  const value = process.env[name];
  if (!value) throw new Error(`Set the environment variable ${name}.`);
  return value;
}

export const escapeRegExp = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

/** The elements that have all of a name or, on a page with none, those that have it as a part. */
export const preferring = (whole: Locator, part: Locator): Locator => whole.or(whole.page().locator('html', { hasNot: whole }).locator(part));

export async function cookie(page: Page, name: string): Promise<string | undefined> {
  return (await page.context().cookies()).find((one) => one.name === name)?.value;
}

/** Takes a file input, or a button that opens one. */
export async function upload(control: Locator, file: string): Promise<void> {
  const chosen = path.resolve(PROJECT, file);
  if ((await control.getAttribute('type')) === 'file') return control.setInputFiles(chosen);
  const [chooser] = await Promise.all([control.page().waitForEvent('filechooser'), control.click()]);
  await chooser.setFiles(chosen);
}

/** Clicks, and returns the name of the file that comes. */
export async function download(control: Locator): Promise<string> {
  const [file] = await Promise.all([control.page().waitForEvent('download'), control.click()]);
  return file.suggestedFilename();
}

declare const tester: {
  act(name: string, args: string[]): string;
  problem(name: string, args: string[], elements?: Element[]): string;
};

/** The checks in `checks.js`, which runs in the page. */
export class Checks {
  private constructor(private readonly page: Page) {}

  static async on(page: Page, { axe = false } = {}): Promise<Checks> {
    for (const script of axe ? ['axe.min.js', 'checks.js'] : ['checks.js']) {
      await page.addInitScript({ path: path.join(__dirname, script) });
    }
    return new Checks(page);
  }

  async expect(name: string, ...args: string[]): Promise<void> {
    await Checks.until(name, () => this.page.evaluate((call) => tester.problem(call.name, call.args), { name, args }));
  }

  async expectOf(elements: Locator, name: string, ...args: string[]): Promise<void> {
    await Checks.until(name, () => elements.evaluateAll((found, call) => tester.problem(call.name, call.args, found), { name, args }));
  }

  act(name: string, ...args: string[]): Promise<string> {
    return this.page.evaluate((call) => tester.act(call.name, call.args), { name, args });
  }

  /** Loads the address of the tab that the page opened. */
  async followPopup(): Promise<void> {
    await expect.poll(() => this.act('popup'), { message: 'another tab opens' }).not.toBe('');
    await this.page.goto(await this.act('popup'));
  }

  /** Fails if the focus is trapped. */
  async tabThroughPage(): Promise<void> {
    for (let key; (key = await this.act('nextKey')); ) await this.page.keyboard.press(key);
  }

  private static async until(message: string, problem: () => Promise<string>): Promise<void> {
    await expect.poll(() => problem().catch(String), { message, timeout: 10_000, intervals: [50] }).toBe('');
  }
}
