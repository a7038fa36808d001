//! Guesses which links sign out or change something. A wrong "yes" costs one page; a wrong "no" may cost data.

use url::Url;

use crate::model::Link;
use crate::text::{decode_percent, pattern, words};

const VERBS: &str = "delete|del|destroy|remove|trash|untrash|purge|erase|wipe|clear|flush|reset|revoke|\
    approve|unapprove|reject|accept|decline|activate|deactivate|enable|disable|suspend|ban|unban|unblock|unlock|\
    unsubscribe|cancel|terminate|restart|reboot|shutdown|uninstall|publish|unpublish|unarchive|restore|revert|\
    rollback|spam|unspam|unfollow|unstar|unwatch|upvote|downvote|toggle|dismiss|discard|disconnect|impersonate|\
    duplicate|regenerate|resend|refund|löschen|loeschen|entfernen|supprimer|eliminar|borrar|excluir|elimina|\
    verwijderen|удалить";

/// Labels that as often lead to an ordinary page, so they count only on a link that names a record.
const DOUBTFUL: &str = "cancel|reset|clear|discard|dismiss|close|lock|block|archive|follow|star|watch|vote|leave|pay|\
    empty|deny|confirm|install|reopen|stop|pin|unpin";

const SIGN_OUT: &str = r"\b(log|sign)[ _-]?(me[ _-])?(out|off)\b|\bend session\b|abmelden|ausloggen|d[ée]connexion|d[ée]connecter|cerrar[ -]sesi[óo]n|^(salir|sair|esci)$|uitloggen|afmelden|logga ut|wyloguj|выйти|выход|ログアウト|サインアウト|退出|登出|注销|로그아웃";

/// Whether the link's text or markup marks it as an action.
pub fn is_action_link(link: &Link) -> bool {
    let Link { href, text, .. } = link;
    // Reference manuals link to plain files under labels such as "remove".
    let plain_file = href.query().is_none() && pattern!(r"\.html?$").is_match(href.path());
    let names_record = || href.query().is_some() || href.path().contains(|c: char| c.is_ascii_digit());
    let by_label = match plain_file {
        true => href.fragment().is_none() && signs_out(text),
        false => is_action_label(text) && (!is_doubtful(text) || names_record()),
    };
    link.is_action || by_label
}

/// Whether a label is a short command such as "Delete", "Move to Trash" or "Sign out".
pub fn is_action_label(label: &str) -> bool {
    let command = pattern!(&format!(
        r"^\W*(permanently |yes,? )?({VERBS})(\s|\W*$)|^(move to|mark (all|as)|add to (cart|basket|bag)|empty (the )?(cart|basket|bin|trash)|buy now)\b|(löschen|entfernen|deaktivieren)$|削除|删除|刪除|삭제"
    ));
    // The name of the thing acted on, as in `Delete “My first post”`, does not make the command long.
    let unquoted = label.split(['“', '"', '«', '„']).find(|part| !part.is_empty()).unwrap_or_default().trim();
    signs_out(label) || is_doubtful(label) || (unquoted.split_whitespace().count() <= 5 && command.is_match(unquoted))
}

fn is_doubtful(label: &str) -> bool {
    pattern!(&format!(r"^\W*({DOUBTFUL})(\W*$| (this|now|all|user|account|issue)( \w+)?$)")).is_match(label)
}

pub fn signs_out(label: &str) -> bool {
    label.split_whitespace().count() <= 5 && pattern!(SIGN_OUT).is_match(label.trim())
}

/// Whether the path, the route or a command in the query names an action.
pub fn is_action_address(url: &Url) -> bool {
    let route = url.fragment().filter(|_| super::identity::is_route(url)).unwrap_or_default();
    let mut segments = url.path().split('/').chain(route.split(['/', '?', '!']));
    let command_key =
        pattern!(r"(^|[_-])(action|act|a|do|op|cmd|command|task|mode|event|func|method|route|r|page)\d?$");
    segments.any(|segment| names_action(&decode_percent(segment)))
        || url.query_pairs().any(|(key, value)| {
            names_action(&key) || (command_key.is_match(&key) && value.split('/').any(names_action))
        })
}

/// Whether the address holds a one-time token, which frameworks add to links that change something.
pub fn carries_token(url: &Url) -> bool {
    let token_key =
        pattern!(r"nonce|csrf|xsrf|^_?token$|(authenticity|form|confirm\w*|security)_?token|sesskey|sectok");
    url.query_pairs().any(|(key, value)| !value.is_empty() && token_key.is_match(&key))
}

/// Whether the address chooses a language or a way of showing things, which apps store for whoever is signed in.
pub fn sets_preference(url: &Url) -> bool {
    let preference = pattern!(
        r"^(set_?)?(lang(uage)?|locale|theme|skin|style|layout|density|whitespace|currency|time_?zone|(view|display)?_?mode|\w*per_?page)$"
    );
    url.query_pairs().any(|(key, _)| preference.is_match(&key))
}

/// Whether the address opens a document in the editor of a wiki or a CMS, which locks it against other people. These
/// give the command in the query. An ordinary form has it in the path, or names its record by an id.
pub fn opens_editor(url: &Url) -> bool {
    let names_record = || url.query_pairs().any(|(key, _)| key == "id" || key.ends_with("_id"));
    url.query_pairs().any(|(key, value)| match &*key {
        "do" => value == "edit",
        "task" => value.ends_with(".edit"),
        "action" => value == "edit" && !names_record(),
        _ => false,
    })
}

/// `delete`, `delete-item`, `item_delete.php` or `deletecomment`, but not the slug `how-to-delete-your-account`.
fn names_action(name: &str) -> bool {
    let stem = name.rsplit_once('.').filter(|(_, ending)| ending.len() <= 4).map_or(name, |(stem, _)| stem);
    let words = words(stem);
    let verb = pattern!(&format!(
        "^({VERBS})$|^(delete|remove|trash|untrash|approve|unapprove|activate|deactivate)[a-z]{{4,}}$|^(log|sign)(out|off)"
    ));
    let ends = [words.first(), words.last()];
    words.len() <= 3 && (ends.into_iter().flatten().any(|word| verb.is_match(word)) || signs_out(&words.join(" ")))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn refused(path: &str, text: &str) -> bool {
        let href: Url = format!("http://a.test{path}").parse().unwrap();
        let by_address = is_action_address(&href) || carries_token(&href);
        by_address || is_action_link(&Link { href, text: text.into(), is_external: false, is_action: false })
    }

    #[test]
    fn actions_are_known_by_address() {
        for path in [
            "/logout",
            "/users/sign_out",
            "/Account/LogOff",
            "/logout.html",
            "/?action=signout",
            "/?logout",
            "/#/logout",
            "/items/1/delete/",
            "/deleteItem/4",
            "/item_remove.php?id=1",
            "/comment.php?action=trashcomment&c=1",
            "/index.php?route=account/logout",
            "/list?delete=3",
            "/x?_wpnonce=12ab",
            "/abmelden",
        ] {
            assert!(refused(path, ""), "{path}");
        }
    }

    #[test]
    fn actions_are_known_by_label() {
        for text in [
            "Sign out",
            "Log out (alice)",
            "ログアウト",
            "Se déconnecter",
            "Delete",
            "🗑 Delete this post",
            "Delete “A post with quite a long title” permanently",
            "Move to Trash",
            "Mark all as read",
            "Konto löschen",
            "Archive",
        ] {
            assert!(refused("/s/9", text), "{text}");
        }
    }

    #[test]
    fn pages_about_actions_are_still_pages() {
        for (path, text) in [
            ("/blog/how-to-delete-your-account", "How to delete your account in two steps"),
            ("/library/os.html#os.remove", "remove"),
            ("/search?q=delete", "Search"),
            ("/posts?status=approved", "Approved"),
            ("/library/imap.html#IMAP4.logout", "logout() (IMAP4 method)"),
            ("/repos/empty", "empty"),
            ("/delivery", "Delivery"),
            ("/issues", "Cancel"),
            ("/archive", "Archive"),
            ("/archive/2026", "Archives"),
            ("/blog-outline", "Blog outline"),
            ("/design-office", "Design office"),
            ("/watches", "Watch straps"),
            ("/list?page_token=abc", "Next"),
        ] {
            assert!(!refused(path, text), "{path}");
        }
    }
}
