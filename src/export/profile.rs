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

/// The paths of `spec`, `page`, `scripts`, `support` and `project` begin with `root`.
macro_rules! layout {
    ($folder:literal, $language:ident, $command:literal, root $root:literal, spec $spec:literal, page $page:literal,
     scripts $scripts:literal, support [$($support:literal => $to:literal),*], project [$($project:literal => $at:literal),*]) => {
        Layout {
            language: Language::$language,
            lines: include_str!(concat!("profiles/", $folder, "/lines.txt")),
            spec: (concat!($root, $spec), include_str!(concat!("profiles/", $folder, "/spec.jinja"))),
            page: (concat!($root, $page), include_str!(concat!("profiles/", $folder, "/page.jinja"))),
            support: &[$((concat!($root, $to), include_str!(concat!("profiles/", $folder, "/", $support)))),*],
            scripts: concat!($root, $scripts),
            project: &[$((concat!($root, $at), include_str!(concat!("profiles/", $folder, "/", $project)))),*],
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
            Self::TypescriptPlaywright => layout!("typescript-playwright", JavaScript, "tester replay",
                root "packages/test-framework/",
                spec "tests/{{ name|join('-') }}.spec.ts", page "pages/{{ name|join('-') }}.ts",
                scripts "support", support ["support.ts" => "support/index.ts"],
                project ["package.json" => "package.json", "playwright.config.ts" => "playwright.config.ts", "gitignore" => ".gitignore"]),
            Self::PythonPlaywright => {
                layout!("python-playwright", Python, "pip install pytest-playwright && pytest tests/generated",
                root "tests/",
                spec "generated/test_{{ name|join('_') }}.py", page "generated/pages/{{ name|join('_') }}.py",
                scripts "generated", support ["support.py" => "generated/support.py"],
                project ["conftest.py" => "generated/conftest.py", "__init__.py" => "generated/__init__.py"])
            }
            Self::JavaSelenium => layout!("java-selenium", Java, "mvn test",
                root "",
                spec "src/test/java/tester/generated/{{ name|pascal }}Test.java",
                page "src/test/java/tester/generated/pages/{{ name|pascal }}.java",
                scripts "src/test/resources/tester/generated",
                support [
                    "Browser.java" => "src/test/java/tester/generated/Browser.java",
                    "Element.java" => "src/test/java/tester/generated/Element.java",
                    "Support.java" => "src/test/java/tester/generated/Support.java"
                ],
                project ["pom.xml" => "pom.xml"]),
            Self::Cypress => layout!("cypress", JavaScript, "npm install && npx cypress run",
                root "",
                spec "cypress/e2e/generated/{{ name|join('-') }}.cy.js", page "cypress/support/pages/{{ name|join('-') }}.js",
                scripts "cypress/support", support ["support.js" => "cypress/support/tester.js"],
                project ["package.json" => "package.json", "cypress.config.cjs" => "cypress.config.cjs"]),
            Self::Webdriverio => layout!("webdriverio", JavaScript, "npm install && npx wdio run wdio.conf.js",
                root "",
                spec "test/specs/generated/{{ name|join('-') }}.js", page "test/pageobjects/{{ name|join('-') }}.js",
                scripts "test/support", support ["support.js" => "test/support/index.js"],
                project ["package.json" => "package.json", "wdio.conf.js" => "wdio.conf.js"]),
            Self::CsharpSelenium => layout!("csharp-selenium", CSharp, "dotnet test tests/Tester.Tests",
                root "tests/Tester.Tests/",
                spec "Generated/{{ name|pascal }}Test.cs", page "Generated/Pages/{{ name|pascal }}.cs",
                scripts "Generated",
                support ["Browser.cs" => "Generated/Browser.cs", "Element.cs" => "Generated/Element.cs", "Support.cs" => "Generated/Support.cs"],
                project ["project.csproj" => "Tester.Tests.csproj"]),
            Self::CsharpPlaywright => layout!("csharp-playwright", CSharp, "dotnet test tests/Tester.Playwright.Tests",
                root "tests/Tester.Playwright.Tests/",
                spec "Generated/{{ name|pascal }}Test.cs", page "Generated/Pages/{{ name|pascal }}.cs",
                scripts "Generated",
                support ["Checks.cs" => "Generated/Checks.cs", "../csharp-selenium/Support.cs" => "Generated/Support.cs"],
                project ["project.csproj" => "Tester.Playwright.Tests.csproj"]),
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
