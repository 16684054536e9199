// The commute-time layout, and its morph from before densifying to after.
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { useSite } from "./harness";
import { clickButton, waitUntilIdle } from "./page";
import { createMoonsLink, waitForUrlWith } from "./sharing";

const site = useSite();
const getSlider = (page: Page) => page.getByRole("slider", { name: "from before densifying to after" });
const capturePicture = async (page: Page) => (await page.locator("canvas").first().screenshot()).toString("base64");

/** Dismisses the notice about an opened link, which takes height from the picture. */
async function dismissNotice(page: Page) {
  await page.locator(".notice").getByRole("button").click();
  await waitUntilIdle(page);
}

test("each stage of the morph has its own picture, which a link restores", async () => {
  const page = await site.open(createMoonsLink({ generated: { n: 200 } }), { reducedMotion: "reduce" });
  await dismissNotice(page);
  await clickButton(page, "Place by commute time");
  // With reduced motion the morph does not play.
  expect(await getSlider(page).getAttribute("aria-valuetext")).toBe("After densifying");
  expect(await page.getByRole("button", { name: "Add points" }).count()).toBe(0);
  const pictures = [await capturePicture(page)];
  for (const frame of ["0", "20"]) {
    await getSlider(page).fill(frame);
    await waitUntilIdle(page);
    pictures.push(await capturePicture(page));
  }
  expect(new Set(pictures).size).toBe(3);

  await waitForUrlWith(page, { view: { commuteLayout: 0.5 } });
  await page.reload();
  await dismissNotice(page);
  expect(await capturePicture(page)).toBe(pictures[2]);
});

test("the morph plays by itself, and ends after densifying", async () => {
  const page = await site.open(createMoonsLink({ generated: { n: 100 } }), { reducedMotion: "no-preference" });
  await page.getByRole("button", { name: "Place by commute time" }).click();
  await expect.poll(() => getSlider(page).getAttribute("aria-valuetext")).toBe("After densifying");
  await page.getByRole("button", { name: "Play the morph" }).waitFor();
});

test("a large graph is placed by estimates, and the legend says so", async () => {
  const generated = { shape: "blobs", n: 12_000, dims: 10, groups: 3, separation: 4 };
  const page = await site.open(createMoonsLink({ generated, view: { commuteLayout: 1 } }));
  await page.getByText("The points are placed by estimated commute times.").waitFor();
});
