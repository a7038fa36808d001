//! Which files have a schema.

use schemars::generate::SchemaSettings;

use crate::model::Scenario;
use crate::settings::schema_of;
use crate::{Settings, journey};

/// A kind of file that people write.
#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub enum Schema {
    /// tester.json
    Settings,
    /// The config of a journey audit
    Journey,
    /// A plan: one scenario, or a list
    Scenario,
}

impl Schema {
    /// The schemas of some settings, each complete in itself.
    pub fn of_settings(keys: &[String]) -> serde_json::Map<String, serde_json::Value> {
        let generator =
            SchemaSettings::draft2020_12().with(|settings| settings.inline_subschemas = true).into_generator();
        let all = generator.into_root_schema_for::<Settings>().to_value();
        keys.iter().map(|key| (key.clone(), all["properties"][key].clone())).collect()
    }

    /// The JSON Schema, in draft 7.
    pub fn text(self) -> String {
        #[derive(schemars::JsonSchema)]
        #[schemars(untagged)]
        #[expect(dead_code, reason = "it is only described")]
        enum Plan {
            One(Scenario),
            Several(Vec<Scenario>),
        }

        let schema = match self {
            Self::Settings => schema_of::<Settings>(),
            Self::Journey => journey::schema(),
            Self::Scenario => schema_of::<Plan>(),
        };
        format!("{schema:#}\n")
    }
}
