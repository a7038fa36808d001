//! What a page shows about whether its visitor is signed in.

use crate::browser::Resource;
use crate::capture::{PageCapture, Visit};
use crate::checks::status::sign_in_traits;
use crate::dom::sign_in::{sign_in_controls, sign_out_control};

#[derive(Clone, Copy, Debug, Default)]
pub struct Signs {
    /// It is a sign-in form, or sent the visitor to one, or answered 401.
    pub demands_sign_in: bool,
    /// It offers to sign in, or its data was refused for want of that.
    pub invites_sign_in: bool,
    pub offers_sign_out: bool,
    pub forbidden: bool,
}

impl Signs {
    pub fn of(capture: &PageCapture) -> Self {
        let (is_form, requires_auth) = sign_in_traits(capture);
        let forbidden = capture.status_code() == Some(403);
        let dom = capture.page.as_ref().ok().map(|page| &page.dom);
        let refused = capture
            .record
            .requests
            .iter()
            .any(|request| request.resource == Resource::Data && request.status == Some(401));
        Self {
            demands_sign_in: is_form || (requires_auth && !forbidden),
            invites_sign_in: refused || dom.is_some_and(|dom| sign_in_controls(dom).next().is_some()),
            offers_sign_out: dom.is_some_and(|dom| sign_out_control(dom).is_some()),
            forbidden,
        }
    }

    pub fn of_visit(visit: &Visit) -> Self {
        match visit {
            Visit::Page(capture) => Self::of(capture),
            Visit::Skipped(..) => Self::default(),
        }
    }

    pub fn look_signed_in(self) -> bool {
        self.offers_sign_out && !self.look_anonymous()
    }

    pub fn look_anonymous(self) -> bool {
        self.demands_sign_in || ((self.invites_sign_in || self.forbidden) && !self.offers_sign_out)
    }
}
