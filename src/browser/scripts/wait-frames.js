/**
 * Resolves once the page has drawn some frames, and has run what those and the last input queued, with the milliseconds
 * that it took. A window that is out of sight draws nothing, so each frame is given only `patience`.
 */
(async (/** @type {number} */ frames, /** @type {number} */ patience) => {
  const asked = performance.now();
  for (let drawn = 0; drawn < frames; drawn++) {
    await new Promise((resolve) => {
      requestAnimationFrame(() => setTimeout(resolve));
      setTimeout(resolve, patience);
    });
  }
  return performance.now() - asked;
});
