import assert from "node:assert/strict";
import { after, before, describe, it } from "node:test";
import { suites } from "./app/cases.js";
import { launchBrowser, openPage, serveFreshApp } from "./harness.js";

// A browser builds one pipeline at a time, so each suite has its own, and two run at once.
describe("the package in a fresh app", { concurrency: 2 }, () => {
  let app;
  before(async () => {
    app = await serveFreshApp();
  });
  after(() => app?.close());

  for (const [name, { cases }] of Object.entries(suites)) {
    describe(name, { concurrency: 1 }, () => {
      let browser, page, errors;
      before(async () => {
        browser = await launchBrowser();
        ({ page, errors } = await openPage(browser, app.url));
        await page.waitForFunction(() => window.openSuite);
        await page.evaluate((name) => window.openSuite(name), name);
      });
      after(() => browser?.close());

      for (const title of Object.keys(cases)) {
        it(title, async () => {
          const result = await page.evaluate((title) => window.suite.run(title), title);
          assert.deepEqual([...result.problems, ...errors.splice(0)], []);
          for (const { error, limit } of result.comparisons) {
            assert.ok(error < limit, `the picture's error is ${error}, and the limit ${limit}`);
          }
        });
      }

      it("leaves no buffer or texture behind", async () => {
        assert.equal(await page.evaluate(() => window.suite.close()), 0);
        assert.deepEqual(errors, []);
      });
    });
  }
});
