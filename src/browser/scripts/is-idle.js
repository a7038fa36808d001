/** Whether two frames are drawn with no long task before them. */
(async () => {
  const frame = () => new Promise((resolve) => {
    requestAnimationFrame(resolve);
    // A window that is out of sight draws nothing.
    setTimeout(resolve, 30);
  });
  const asked = performance.now();
  await frame();
  await frame();
  return performance.now() - asked < 70;
});
