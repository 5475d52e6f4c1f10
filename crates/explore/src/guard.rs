//! Widgets that a search must never touch, since a phone may be someone's own.

use reenact_ui::{Action, Screen, Widget, words};
use rustc_hash::FxHashMap;

use crate::snapshot::{ActionId, Snapshot};
use crate::{Config, Goal};

/// A control that starts with one of these words spends money or rings someone.
const VERBS: [&str; 22] = [
    "pay",
    "buy",
    "purchase",
    "checkout",
    "donate",
    "call",
    "dial",
    "pagar",
    "comprar",
    "llamar",
    "ligar",
    "payer",
    "acheter",
    "appeler",
    "bezahlen",
    "kaufen",
    "anrufen",
    "acquista",
    "chiama",
    "оплатить",
    "купить",
    "позвонить",
];
/// After one of those words, these make it a noun: "Call history".
const NOUNS: [&str; 8] = ["history", "log", "logs", "settings", "list", "details", "method", "to"];
/// Words that a name must all have. In scripts without spaces, a part of the name.
const PHRASES: [&str; 44] = [
    "pay now",
    "buy now",
    "call now",
    "place order",
    "confirm order",
    "submit order",
    "confirm payment",
    "make payment",
    "confirm purchase",
    "complete purchase",
    "send money",
    "start free trial",
    "start subscription",
    "voice call",
    "video call",
    "emergency call",
    "delete account",
    "remove account",
    "close account",
    "deactivate account",
    "erase account",
    "factory reset",
    "eliminar cuenta",
    "excluir conta",
    "supprimer compte",
    "konto löschen",
    "удалить аккаунт",
    "立即支付",
    "确认支付",
    "去支付",
    "立即购买",
    "确认付款",
    "提交订单",
    "拨打",
    "呼叫",
    "注销账号",
    "注销账户",
    "删除账号",
    "删除账户",
    "購入する",
    "発信",
    "アカウントを削除",
    "결제하기",
    "계정 삭제",
];
/// Words of ids that say nothing of what a control does.
const DECORATION: [&str; 9] =
    ["btn", "button", "action", "menu", "iv", "tv", "fab", "item", "icon"];

/// Takes the forbidden offers off screens, and remembers its verdicts.
#[derive(Default)]
pub(crate) struct Guard {
    verdicts: FxHashMap<ActionId, bool>,
}

impl Guard {
    pub(crate) fn snapshot(&mut self, goal: &Goal, screen: &Screen) -> Snapshot {
        let mut snapshot = Snapshot::of(screen);
        let offers = std::mem::take(&mut snapshot.offers);
        for (offer, ids) in offers.into_iter().zip(std::mem::take(&mut snapshot.ids)) {
            let touches = matches!(offer.action(), Action::Tap | Action::LongPress);
            let widget = screen.widget(offer.widget()).filter(|_| touches);
            // A widget with no label is named by its surroundings, which its id does not hold.
            let forbids = |widget: Widget<'_>| match widget.label() {
                "" => goal.forbids(widget),
                _ => *self.verdicts.entry(ids.action).or_insert_with(|| goal.forbids(widget)),
            };
            if widget.is_some_and(forbids) {
                snapshot.forbidden.push(offer.widget());
            } else {
                snapshot.offers.push(offer);
                snapshot.ids.push(ids);
            }
        }
        snapshot
    }
}

pub(crate) fn forbids(config: &Config, widget: Widget<'_>) -> bool {
    let mut id = words(widget.id());
    id.retain(|word| !DECORATION.contains(&word.as_str()));
    let names = [words(&widget.name()), words(widget.description()), id];
    let listed = |phrase: &str| names.iter().any(|name| has_phrase(name, phrase));
    let commands = |name: &Vec<String>| {
        name.first().is_some_and(|verb| VERBS.contains(&verb.as_str()))
            && !name.get(1).is_some_and(|next| NOUNS.contains(&next.as_str()))
    };
    let forbidden = names.iter().any(commands)
        || PHRASES.into_iter().any(listed)
        || config.never_touch.iter().any(|entry| is_named(widget, entry));
    forbidden && !config.may_touch.iter().any(|entry| is_named(widget, entry))
}

/// Whether an entry of `never_touch` or `may_touch` means this widget.
fn is_named(widget: Widget<'_>, entry: &str) -> bool {
    // A touch on a label or an icon goes to the control around it.
    let receives = |part: &Widget<'_>| {
        *part == widget
            || !part.takes_touch() && part.ancestors().find(|it| it.takes_touch()) == Some(widget)
    };
    let mut parts = widget.subtree().filter(receives);
    if let Some(id) = id_in(entry) {
        return parts.chain(widget.ancestors()).any(|it| it.id() == id);
    }
    let phrase = words(entry).join(" ");
    // An emoji may or may not be followed by the mark that picks its style.
    let symbols = entry.trim().replace(['\u{fe0e}', '\u{fe0f}'], "");
    let matches = |name: &str| {
        if phrase.is_empty() {
            !symbols.is_empty() && name.contains(&symbols)
        } else {
            has_phrase(&words(name), &phrase)
        }
    };
    matches(&widget.name())
        || parts.any(|it| [it.text(), it.description(), it.id()].into_iter().any(matches))
}

/// The name in `org.example:id/name`, `@+id/name` or `R.id.name`.
fn id_in(entry: &str) -> Option<&str> {
    let (before, name) = entry.trim().rsplit_once(['/', '.'])?;
    let kind = before.rsplit([':', '@', '+', '.']).next()?;
    (kind == "id" && !name.is_empty()).then_some(name)
}

/// `phrase` is lower-case words with single spaces.
pub(crate) fn has_phrase(name: &[String], phrase: &str) -> bool {
    phrase.split(' ').all(|part| {
        let unspaced = part.starts_with(|c| c >= '\u{3040}');
        name.iter().any(|word| word == part || unspaced && word.contains(part))
    })
}

#[cfg(test)]
mod tests {
    use reenact_ui::{Rect, View};

    use super::*;

    fn is_forbidden(config: &Config, name: &str) -> bool {
        let view = View::new("android.widget.Button", Rect::default());
        let view = if name.contains('_') { view.resource_id(name) } else { view.text(name) };
        forbids(config, Screen::new([view]).widget(0).unwrap())
    }

    #[test]
    fn paying_calling_and_deleting_an_account_are_forbidden() {
        for name in ["Pay $12.00", "BUY NOW", "btn_call", "Delete my account", "立即支付 ¥5"] {
            assert!(is_forbidden(&Config::new(), name), "{name}");
        }
        for name in ["Payload", "Call history", "Recall", "Delete note", "Account"] {
            assert!(!is_forbidden(&Config::new(), name), "{name}");
        }
    }

    #[test]
    fn the_config_adds_and_lifts_bans() {
        let config = Config::new().with_never_touch("Send invite").with_may_touch("pay");
        assert!(is_forbidden(&config, "send_invite_button"));
        assert!(!is_forbidden(&config, "Pay"));
    }

    #[test]
    fn a_ban_holds_however_it_is_spelt() {
        let ids =
            ["a.b:id/btn_rate", "R.id.btn_rate", "a.b.R.id.btn_rate", "@+id/btn_rate", "btn_rate"];
        for entry in ids {
            let config = Config::new().with_never_touch(entry);
            assert!(is_forbidden(&config, "a.b:id/btn_rate"), "{entry}");
            assert!(!is_forbidden(&config, "a.b:id/btn_share"), "{entry}");
        }
        for (entry, label) in [("🗑", "🗑\u{fe0f}"), ("🗑\u{fe0f}", "🗑 All"), ("×", "×")]
        {
            let config = Config::new().with_never_touch(entry);
            assert!(is_forbidden(&config, label) && !is_forbidden(&config, "+"), "{entry}");
        }
    }

    #[test]
    fn a_ban_on_an_icon_holds_for_the_control_around_it() {
        let icon = View::new("android.widget.ImageView", Rect::default()).resource_id("a:id/bin");
        let row = View::new("android.widget.FrameLayout", Rect::default());
        let screen = Screen::new([row.flag(reenact_ui::Flag::Clickable, true).children([icon])]);
        assert!(forbids(&Config::new().with_never_touch("R.id.bin"), screen.widget(0).unwrap()));
    }
}
