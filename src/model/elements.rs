//! What a visitor can use on a page.
//!
//! A `selector` is CSS that matches one element. ` >>> ` in it steps into a shadow root or a frame.

use serde::{Deserialize, Serialize};
use url::Url;

/// The links and controls of one page, its frames and shadow roots included.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Elements {
    /// One entry for each distinct address and text.
    pub links: Vec<Link>,
    /// Buttons, and anything that has the role of one.
    pub buttons: Vec<Control>,
    /// Every field, inside a form or not.
    pub inputs: Vec<Field>,
    /// Forms, with their fields.
    pub forms: Vec<Form>,
    /// Dialogs, open or not.
    pub dialogs: Vec<Control>,
}

/// A way from one page to another.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Link {
    /// The absolute address.
    pub href: Url,
    /// The link's label.
    pub text: String,
    /// Whether it leaves the scope.
    pub is_external: bool,
    /// Whether its markup (`data-method`, `data-confirm` and the like) says that it changes something.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_action: bool,
}

/// A button or a dialog.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Control {
    /// Where it is.
    pub selector: String,
    /// Its label.
    pub text: String,
}

/// A place to type or choose. Its value is never recorded.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Field {
    /// The `name` attribute, or nothing.
    pub name: String,
    /// The input's type, `select` or `textarea`.
    #[serde(rename = "type")]
    pub kind: String,
    /// Where it is.
    pub selector: String,
    /// Its label, or else its placeholder.
    pub label: String,
    /// Whether it must be filled in.
    pub required: bool,
}

/// A `<form>`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Form {
    /// Where it is.
    pub selector: String,
    /// The absolute address that it submits to.
    pub action: String,
    /// `GET`, `POST` or `DIALOG`.
    pub method: String,
    /// Its first submit button.
    pub submit_selector: Option<String>,
    /// The fields that belong to it.
    pub fields: Vec<Field>,
}

/// A box in CSS pixels, from the top left corner of the page.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "the names say it all")]
pub struct Rect {
    pub x: f32,
    pub y: f32,
    pub width: f32,
    pub height: f32,
}

impl Rect {
    pub(crate) fn area(&self) -> f32 {
        self.width * self.height
    }

    pub(crate) fn right(&self) -> f32 {
        self.x + self.width
    }

    pub(crate) fn bottom(&self) -> f32 {
        self.y + self.height
    }

    pub(crate) fn grown(&self, margin: f32) -> Self {
        let (width, height) = (self.width + 2.0 * margin, self.height + 2.0 * margin);
        Self { x: self.x - margin, y: self.y - margin, width, height }
    }

    pub(crate) fn joined(self, other: Self) -> Self {
        let (x, y) = (self.x.min(other.x), self.y.min(other.y));
        Self { x, y, width: self.right().max(other.right()) - x, height: self.bottom().max(other.bottom()) - y }
    }

    pub(crate) fn holds(&self, inner: &Self) -> bool {
        self.x <= inner.x && self.y <= inner.y && self.right() >= inner.right() && self.bottom() >= inner.bottom()
    }

    pub(crate) fn meets(&self, other: &Self) -> bool {
        self.x < other.right() && other.x < self.right() && self.y < other.bottom() && other.y < self.bottom()
    }
}
