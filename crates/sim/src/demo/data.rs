//! What the app keeps on disk: bills, friends and preferences.

#[derive(Clone, Debug)]
pub(super) struct Data {
    /// The newest first.
    pub(super) bills: Vec<Bill>,
    pub(super) friends: Vec<Friend>,
    pub(super) currency: usize,
    pub(super) dark_theme: bool,
    pub(super) weekly_reminder: bool,
    pub(super) signed_in: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Bill {
    pub(super) title: String,
    pub(super) cents: i64,
    pub(super) people: i64,
    pub(super) paid: bool,
    pub(super) receipt: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Friend {
    pub(super) name: String,
    pub(super) owes: i64,
}

pub(super) const CURRENCIES: [(&str, &str); 3] =
    [("US dollar", "$"), ("Euro", "€"), ("Pound sterling", "£")];

/// The one bill that came from an older version of the app, with no date.
pub(super) const UNDATED_BILL: &str = "Ski trip";

const BILLS: [(&str, i64, i64); 24] = [
    ("Pizza night", 4860, 4),
    ("Groceries", 8215, 2),
    ("Taxi home", 2340, 3),
    ("Cinema", 3900, 3),
    ("Brunch", 6475, 5),
    ("Electricity", 11_230, 2),
    ("Concert", 18_000, 4),
    ("Coffee", 1150, 2),
    ("Car hire", 24_690, 4),
    ("Sushi", 7320, 3),
    ("Bowling", 5400, 6),
    (UNDATED_BILL, 126_000, 6),
    ("Picnic", 2985, 5),
    ("Internet", 4499, 2),
    ("Birthday cake", 3250, 5),
    ("Museum", 4200, 3),
    ("Ferry", 6680, 4),
    ("Tapas", 9145, 4),
    ("Camping", 15_500, 5),
    ("Karaoke", 7000, 7),
    ("Petrol", 6312, 3),
    ("Ice cream", 1425, 3),
    ("Board games", 5590, 4),
    ("Noodles", 3760, 2),
];

impl Default for Data {
    /// The sample data of a fresh install.
    fn default() -> Self {
        let bills = BILLS.map(|(title, cents, people)| Bill::new(title, cents, people));
        let friends = [("Flatmate", 4108), ("Neighbour", 1215), ("Cousin", 780)];
        Self {
            bills: bills.into(),
            friends: friends.map(|(name, owes)| Friend { name: name.into(), owes }).into(),
            currency: 0,
            dark_theme: false,
            weekly_reminder: false,
            signed_in: false,
        }
    }
}

impl Data {
    pub(super) fn spent(&self) -> i64 {
        self.bills.iter().map(|bill| bill.cents).sum()
    }

    pub(super) fn owed(&self) -> i64 {
        self.friends.iter().map(|friend| friend.owes).sum()
    }

    /// As in `$1,234.50`.
    pub(super) fn money(&self, cents: i64) -> String {
        let mut whole = (cents.abs() / 100).to_string();
        for comma in (1..whole.len().saturating_sub(2)).rev().step_by(3) {
            whole.insert(comma, ',');
        }
        let sign = if cents < 0 { "-" } else { "" };
        format!("{sign}{}{whole}.{:02}", CURRENCIES[self.currency].1, cents.abs() % 100)
    }
}

impl Bill {
    pub(super) fn new(title: &str, cents: i64, people: i64) -> Self {
        Self { title: title.to_owned(), cents, people, paid: false, receipt: false }
    }
}

/// A positive amount below a million, in cents.
pub(super) fn parse_amount(text: &str) -> Option<i64> {
    let amount: f64 = text.trim().parse().ok()?;
    (0.01..1e6).contains(&amount).then(|| (amount * 100.0).round() as i64)
}

/// To the nearest whole number.
pub(super) fn divide(amount: i64, parts: i64) -> i64 {
    (2 * amount + parts) / (2 * parts.max(1))
}

pub(super) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub(super) fn is_email(text: &str) -> bool {
    let parts = text.trim().split_once('@');
    parts.is_some_and(|(user, host)| !user.is_empty() && host.trim_matches('.').contains('.'))
}
