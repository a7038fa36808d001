//! The languages and tools that tests are written for. Each has a folder of templates in `profiles/`.

use minijinja::syntax::SyntaxConfig;
use minijinja::{Environment, UndefinedBehavior, Value};

use super::names;
use super::text::Language;
use crate::settings::Profile;
use crate::{Error, Result};

/// Where a profile's files go, and what is in them.
pub struct Layout {
    pub language: Language,
    /// `kind: template` for each kind of line. A kind that is missing cannot be exported.
    pub lines: &'static str,
    /// The templates of a test's path and of its file.
    pub spec: (&'static str, &'static str),
    /// Likewise, of a page object.
    pub page: (&'static str, &'static str),
    /// What the tests import.
    pub support: &'static [(&'static str, &'static str)],
    /// The folder of the scripts that run in the page.
    pub scripts: &'static str,
    /// What makes a project, written only where it is missing.
    pub project: &'static [(&'static str, &'static str)],
    /// How to run the tests.
    pub command: &'static str,
}

macro_rules! layout {
    ($folder:literal, $language:ident, spec $spec:literal, page $page:literal, scripts $scripts:literal,
     support [$($support:literal => $to:literal),*], project [$($project:literal => $at:literal),*], $command:literal) => {
        Layout {
            language: Language::$language,
            lines: include_str!(concat!("profiles/", $folder, "/lines.txt")),
            spec: ($spec, include_str!(concat!("profiles/", $folder, "/spec.jinja"))),
            page: ($page, include_str!(concat!("profiles/", $folder, "/page.jinja"))),
            support: &[$(($to, include_str!(concat!("profiles/", $folder, "/", $support)))),*],
            scripts: $scripts,
            project: &[$(($at, include_str!(concat!("profiles/", $folder, "/", $project)))),*],
            command: $command,
        }
    };
}

impl Profile {
    /// The command that runs this profile's tests.
    pub fn command(self) -> &'static str {
        self.layout().command
    }

    fn layout(self) -> Layout {
        match self {
            Self::TypescriptPlaywright => layout!("typescript-playwright", JavaScript,
                spec "packages/test-framework/tests/{{ name|join('-') }}.spec.ts",
                page "packages/test-framework/pages/{{ name|join('-') }}.ts",
                scripts "packages/test-framework/support",
                support ["support.ts" => "packages/test-framework/support/index.ts"],
                project [
                    "package.json" => "packages/test-framework/package.json",
                    "playwright.config.ts" => "packages/test-framework/playwright.config.ts",
                    "gitignore" => "packages/test-framework/.gitignore"
                ],
                "tester replay"),
            Self::PythonPlaywright => layout!("python-playwright", Python,
                spec "tests/generated/test_{{ name|join('_') }}.py",
                page "tests/generated/pages/{{ name|join('_') }}.py",
                scripts "tests/generated",
                support ["support.py" => "tests/generated/support.py"],
                project ["conftest.py" => "tests/generated/conftest.py", "__init__.py" => "tests/generated/__init__.py"],
                "pip install pytest-playwright && pytest tests/generated"),
            Self::JavaSelenium => layout!("java-selenium", Java,
                spec "src/test/java/tester/generated/{{ name|pascal }}Test.java",
                page "src/test/java/tester/generated/pages/{{ name|pascal }}.java",
                scripts "src/test/resources/tester/generated",
                support [
                    "Browser.java" => "src/test/java/tester/generated/Browser.java",
                    "Element.java" => "src/test/java/tester/generated/Element.java",
                    "Support.java" => "src/test/java/tester/generated/Support.java"
                ],
                project ["pom.xml" => "pom.xml"],
                "mvn test"),
            Self::Cypress => layout!("cypress", JavaScript,
                spec "cypress/e2e/generated/{{ name|join('-') }}.cy.js",
                page "cypress/support/pages/{{ name|join('-') }}.js",
                scripts "cypress/support",
                support ["support.js" => "cypress/support/tester.js"],
                project ["package.json" => "package.json", "cypress.config.cjs" => "cypress.config.cjs"],
                "npm install && npx cypress run"),
            Self::Webdriverio => layout!("webdriverio", JavaScript,
                spec "test/specs/generated/{{ name|join('-') }}.js",
                page "test/pageobjects/{{ name|join('-') }}.js",
                scripts "test/support",
                support ["support.js" => "test/support/index.js"],
                project ["package.json" => "package.json", "wdio.conf.js" => "wdio.conf.js"],
                "npm install && npx wdio run wdio.conf.js"),
            Self::CsharpSelenium => layout!("csharp-selenium", CSharp,
                spec "tests/Tester.Tests/Generated/{{ name|pascal }}Test.cs",
                page "tests/Tester.Tests/Generated/Pages/{{ name|pascal }}.cs",
                scripts "tests/Tester.Tests/Generated",
                support [
                    "Browser.cs" => "tests/Tester.Tests/Generated/Browser.cs",
                    "Element.cs" => "tests/Tester.Tests/Generated/Element.cs",
                    "Support.cs" => "tests/Tester.Tests/Generated/Support.cs"
                ],
                project ["project.csproj" => "tests/Tester.Tests/Tester.Tests.csproj"],
                "dotnet test tests/Tester.Tests"),
            Self::CsharpPlaywright => layout!("csharp-playwright", CSharp,
                spec "tests/Tester.Playwright.Tests/Generated/{{ name|pascal }}Test.cs",
                page "tests/Tester.Playwright.Tests/Generated/Pages/{{ name|pascal }}.cs",
                scripts "tests/Tester.Playwright.Tests/Generated",
                support [
                    "Checks.cs" => "tests/Tester.Playwright.Tests/Generated/Checks.cs",
                    "../csharp-selenium/Support.cs" => "tests/Tester.Playwright.Tests/Generated/Support.cs"
                ],
                project ["project.csproj" => "tests/Tester.Playwright.Tests/Tester.Playwright.Tests.csproj"],
                "dotnet test tests/Tester.Playwright.Tests"),
        }
    }
}

/// Fills in a profile's templates.
pub struct Writer {
    pub profile: Profile,
    pub language: Language,
    pub layout: Layout,
    templates: Environment<'static>,
}

impl Writer {
    pub fn new(profile: Profile) -> Self {
        let (layout, mut templates) = (profile.layout(), Environment::new());
        templates.set_undefined_behavior(UndefinedBehavior::SemiStrict);
        templates.set_auto_escape_callback(|_| minijinja::AutoEscape::None);
        templates.set_syntax(SyntaxConfig::builder().trim_blocks(true).build().expect("the usual delimiters"));
        templates.add_filter("camel", names::camel);
        templates.add_filter("pascal", names::pascal);
        templates.add_test("calledIn", |name: &str, code: Vec<String>| code.iter().any(|line| calls(line, name)));
        for (kind, template) in layout.lines.lines().filter_map(|line| line.split_once(": ")) {
            templates.add_template(kind, template).expect("the templates are valid");
        }
        Self { profile, language: layout.language, layout, templates }
    }

    pub fn has(&self, kind: &str) -> bool {
        self.templates.get_template(kind).is_ok()
    }

    pub fn render(&self, kind: &str, slots: impl Into<Value>) -> Result<String> {
        self.templates.get_template(kind).and_then(|template| template.render(slots)).map_err(|error| self.fault(error))
    }

    pub fn fill(&self, template: &str, slots: impl Into<Value>) -> Result<String> {
        self.templates.render_str(template, slots).map_err(|error| self.fault(error))
    }

    fn fault(&self, error: minijinja::Error) -> Error {
        Error::new(format!("a template of the {} profile is faulty: {error}", self.profile), "Please report it.")
    }
}

/// Whether a line of code uses a free function, as opposed to a method of the same name.
pub fn calls(line: &str, name: &str) -> bool {
    line.match_indices(name).any(|(at, _)| {
        line[at + name.len()..].starts_with(['(', '.'])
            && !line[..at].ends_with(|c: char| c.is_alphanumeric() || c == '.' || c == '_')
    })
}
