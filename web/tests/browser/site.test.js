import assert from "node:assert/strict";
import { after, before, describe, it } from "node:test";
import { holdFrames, launchBrowser, openPage, serve } from "./harness.js";

const PHONE = { width: 320, height: 400 };

describe("the demo site, on a small screen", () => {
  let site, browser;
  before(async () => {
    site = await serve(process.env.BRUME_SITE_DIR);
    browser = await launchBrowser();
  });
  after(() => Promise.all([browser?.close(), site?.close()]));

  it("shows the fog, and compiles a shader as it is typed", { timeout: 600_000 }, async () => {
    const options = { prepare: holdFrames, viewport: PHONE, deviceScaleFactor: 0.5 };
    const { page, errors } = await openPage(browser, `${site.url}#shader`, options);
    const verdict = (text) => page.locator("#verdict", { hasText: text }).waitFor();
    await verdict("Compiled");
    assert.ok(await page.getByRole("slider", { name: "Twist" }).isVisible());
    while (await page.locator("#notice").isVisible()) {
      await page.evaluate(() => window.step());
      assert.match(await page.locator("#notice").textContent(), /^(Gathering|$)/);
      await page.waitForTimeout(2000);
    }
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.width);

    await page
      .getByLabel("Shader code")
      .fill("shader_type fog;\nvoid fog() { DENSITY = nothing; }");
    await verdict(/^Line 2: .*nothing/);
    assert.deepEqual(errors, []);
    await page.close();
  });

  it("says so when the browser has no WebGPU", async () => {
    const prepare = () => delete Navigator.prototype.gpu;
    const { page, errors } = await openPage(browser, site.url, { prepare, viewport: PHONE });
    await page.getByText("This browser has no WebGPU").waitFor();
    assert.deepEqual(errors, []);
    await page.close();
  });
});
