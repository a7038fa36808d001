using Microsoft.Playwright;

namespace Tester.Generated;

/// <summary>The checks in checks.js, which runs in the page.</summary>
public class Checks(IPage page)
{
    public static async Task<Checks> OnAsync(IPage page, bool axe = false)
    {
        await page.AddInitScriptAsync(Support.PageScript(axe));
        return new Checks(page);
    }

    /// <summary>The elements that have all of a name or, on a page with none, those that have it as a part.</summary>
    public static ILocator Preferring(ILocator whole, ILocator part) =>
        whole.Or(whole.Page.Locator("html", new() { HasNot = whole }).Locator(part));

    public Task ExpectAsync(string name, params string[] args) =>
        UntilAsync(name, () => page.EvaluateAsync<string>("call => tester.problem(...call)", new object[] { name, args }));

    public Task ExpectAsync(ILocator elements, string name, params string[] args) =>
        UntilAsync(name, () => elements.EvaluateAllAsync<string>("(found, call) => tester.problem(...call, found)", new object[] { name, args }));

    public Task ExpectCookieAsync(string name, string? value = null) => UntilAsync($"the cookie {name}", async () =>
        (await page.Context.CookiesAsync()).Any(one => one.Name == name && (value ?? one.Value) == one.Value) ? "" : "it is missing, or has another value");

    public Task<string> ActAsync(string name, params string[] args) =>
        page.EvaluateAsync<string>("call => String(tester.act(...call) ?? '')", new object[] { name, args });

    /// <summary>Loads the address of the tab that the page opened.</summary>
    public async Task FollowPopupAsync()
    {
        await UntilAsync("another tab", async () => await ActAsync("popup") == "" ? "none was opened" : "");
        await page.GotoAsync(await ActAsync("popup"));
    }

    /// <summary>Fails if the focus is trapped.</summary>
    public async Task TabThroughPageAsync()
    {
        for (string key; (key = await ActAsync("nextKey")) != "";) await page.Keyboard.PressAsync(key);
    }

    private static async Task UntilAsync(string what, Func<Task<string>> problem)
    {
        for (var deadline = DateTime.UtcNow.AddSeconds(10); ; await Task.Delay(50))
        {
            string found;
            try { found = await problem(); }
            catch (PlaywrightException error) { found = error.Message; }
            if (found == "") return;
            if (DateTime.UtcNow > deadline) throw new TimeoutException($"{what}: {found}");
        }
    }
}
