//! Exact fractions of any size, which are quick while they fit in machine words.

use std::cmp::Ordering;
use std::fmt;
use std::ops::{Add, Mul, Neg, Sub};
use std::str::FromStr;
use std::sync::Arc;

use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::Ratio;
use num_traits::{Signed, ToPrimitive};
use pegplan_base::Stop;
use serde::{Serialize, Serializer};

/// A written number has at most so many digits, counting those that its exponent stands for.
const MOST_DIGITS: usize = 1000;
/// A computed number whose numerator or denominator has more bits has overflowed.
const MOST_BITS: u64 = 1 << 13;

/// A fraction. Arithmetic on it is exact, so three times 0.1 is 0.3.
///
/// It converts from an integer, and parses from text such as `-1.25`, `2e-3` or `1/3`.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Number(Form);

/// In lowest terms, and small wherever it can be, so that equal numbers have equal forms.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Form {
    /// The numerator is not `i64::MIN`, and the denominator is positive.
    Small(i64, i64),
    Large(Arc<Ratio<BigInt>>),
}

impl Number {
    /// Nought.
    pub const ZERO: Self = Self(Form::Small(0, 1));
    /// One.
    pub const ONE: Self = Self(Form::Small(1, 1));

    /// The denominator must be positive.
    #[inline]
    fn of_wide(numerator: i128, denominator: i128) -> Self {
        let fits = |part: i128| i64::try_from(part).ok().filter(|&part| part != i64::MIN);
        match (fits(numerator), fits(denominator)) {
            (Some(whole), Some(1)) => Self(Form::Small(whole, 1)),
            (Some(numerator), Some(denominator)) => {
                let common = numerator.gcd(&denominator);
                Self(Form::Small(numerator / common, denominator / common))
            }
            _ => Self::of_large(Ratio::new(numerator.into(), denominator.into())),
        }
    }

    fn of_large(ratio: Ratio<BigInt>) -> Self {
        let fits = |part: &BigInt| part.to_i64().filter(|&part| part != i64::MIN);
        Self(match (fits(ratio.numer()), fits(ratio.denom())) {
            (Some(numerator), Some(denominator)) => Form::Small(numerator, denominator),
            _ => Form::Large(ratio.into()),
        })
    }

    /// From what [`Self::parts`] gave.
    #[inline]
    pub(crate) fn of_parts(numerator: i64, denominator: i64) -> Self {
        Self(Form::Small(numerator, denominator))
    }

    /// The numerator and the denominator, if they are small.
    #[inline]
    pub(crate) fn parts(&self) -> Option<(i64, i64)> {
        if let Form::Small(numerator, denominator) = self.0 {
            Some((numerator, denominator))
        } else {
            None
        }
    }

    #[inline]
    fn wide_with(&self, other: &Self) -> Option<[i128; 4]> {
        let ((a, b), (c, d)) = (self.parts()?, other.parts()?);
        Some([a, b, c, d].map(i128::from))
    }

    fn large(&self) -> Ratio<BigInt> {
        match &self.0 {
            &Form::Small(numerator, denominator) => {
                Ratio::new_raw(numerator.into(), denominator.into())
            }
            Form::Large(ratio) => Ratio::clone(ratio),
        }
    }

    /// The quotient, unless `divisor` is 0.
    pub fn checked_div(&self, divisor: &Self) -> Option<Self> {
        (*divisor != Self::ZERO).then(|| match self.wide_with(divisor) {
            Some([a, b, c, d]) => Self::of_wide(a * d * c.signum(), b * c.abs()),
            None => Self::of_large(self.large() / divisor.large()),
        })
    }

    /// How it compares with 0.
    #[inline]
    pub fn sign(&self) -> Ordering {
        match &self.0 {
            Form::Small(numerator, _) => numerator.cmp(&0),
            Form::Large(ratio) if ratio.is_positive() => Ordering::Greater,
            Form::Large(_) => Ordering::Less,
        }
    }

    /// The nearest float.
    #[inline]
    pub fn to_f64(&self) -> f64 {
        match self.0 {
            Form::Small(whole, 1) => whole as f64,
            Form::Small(above, below) if above.abs().max(below) < 1 << 53 => {
                above as f64 / below as f64
            }
            _ => {
                let (above, below) = self.large().into_raw();
                let shift = 30 + below.bits().saturating_sub(above.bits()) as u32 / 3;
                let digits = above * BigInt::from(10).pow(shift) / below;
                format!("{digits}e-{shift}").parse().expect("these are digits")
            }
        }
    }

    /// About the nanoseconds that an operation on it takes beyond one on a small number.
    #[doc(hidden)]
    pub fn effort(&self) -> usize {
        self.heap_bytes().pow(2) / 4
    }

    /// What it holds beside itself.
    pub(crate) fn heap_bytes(&self) -> usize {
        let Form::Large(ratio) = &self.0 else { return 0 };
        100 + (ratio.numer().bits() + ratio.denom().bits()) as usize / 8
    }

    /// The denominator in lowest terms.
    #[doc(hidden)]
    pub fn denominator(&self) -> Self {
        match &self.0 {
            &Form::Small(_, denominator) => denominator.into(),
            Form::Large(ratio) => Self::of_large(ratio.denom().clone().into()),
        }
    }

    #[doc(hidden)]
    pub fn is_whole(&self) -> bool {
        self.denominator() == Self::ONE
    }

    /// The largest whole number that is not above it.
    #[doc(hidden)]
    pub fn floor(&self) -> Self {
        match &self.0 {
            Form::Small(numerator, denominator) => numerator.div_euclid(*denominator).into(),
            Form::Large(ratio) => Self::of_large(ratio.floor()),
        }
    }

    /// Rounded down, and into the range of the type.
    #[doc(hidden)]
    pub fn saturating_u64(&self) -> u64 {
        match (self.floor().parts(), self.sign()) {
            (_, Ordering::Less) => 0,
            (Some((whole, _)), _) => whole as u64,
            (None, _) => self.large().to_integer().to_u64().unwrap_or(u64::MAX),
        }
    }

    /// The least multiple of `self`, which is whole, by which `number` becomes whole too.
    #[doc(hidden)]
    pub fn widened_for(&self, number: &Self) -> Self {
        self * &(self * number).denominator()
    }

    /// Fails if it is too long to go on computing with.
    #[doc(hidden)]
    #[inline]
    pub fn within_limit(self) -> Result<Self, Stop> {
        match &self.0 {
            Form::Large(it) if it.numer().bits().max(it.denom().bits()) > MOST_BITS => {
                Err(Stop::Overflow)
            }
            _ => Ok(self),
        }
    }

    /// In decimal digits: all of them if they end, and otherwise those of a float.
    pub fn to_decimal(&self) -> String {
        self.finite_decimal().unwrap_or_else(|| self.to_f64().to_string())
    }

    fn finite_decimal(&self) -> Option<String> {
        let ratio = self.large();
        let decimals = ratio.denom().bits() as usize - 1;
        let shifted = ratio.numer().abs() * BigInt::from(10).pow(decimals as u32);
        let (digits, rest) = shifted.div_rem(ratio.denom());
        let digits = format!("{:0>1$}", digits.to_string(), decimals + 1);
        let (whole, fraction) = digits.split_at(digits.len() - decimals);
        let fraction = fraction.trim_end_matches('0');
        let sign = if ratio.is_negative() { "-" } else { "" };
        let point = if fraction.is_empty() { "" } else { "." };
        (rest == BigInt::ZERO).then(|| format!("{sign}{whole}{point}{fraction}"))
    }

    fn of_decimal(text: &str) -> Result<Self, String> {
        if let Ok(whole) = text.parse::<i64>() {
            return Ok(whole.into());
        }
        let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let digits = whole.strip_prefix(['-', '+']).unwrap_or(whole).to_owned() + fraction;
        let is_number = !digits.is_empty() && digits.bytes().all(|it| it.is_ascii_digit());
        let exponent = exponent.parse::<i32>().ok().filter(|_| is_number);
        let exponent = exponent.ok_or("expected a number")?;
        if digits.len() + exponent.unsigned_abs() as usize > MOST_DIGITS {
            return Err(format!("a number has at most {MOST_DIGITS} digits"));
        }
        let digits: BigInt = digits.parse().expect("these are digits");
        let digits = if whole.starts_with('-') { -digits } else { digits };
        let scale = Ratio::from(BigInt::from(10)).pow(exponent - fraction.len() as i32);
        Ok(Self::of_large(scale * digits))
    }
}

impl FromStr for Number {
    /// What is wrong with the text.
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let Some((above, below)) = text.split_once('/') else { return Self::of_decimal(text) };
        let quotient = Self::of_decimal(above)?.checked_div(&Self::of_decimal(below)?);
        quotient.ok_or_else(|| "this divides by zero".into())
    }
}

macro_rules! from_integers {
    ($($integer:ty),*) => {
        $(impl From<$integer> for Number {
            #[inline]
            fn from(whole: $integer) -> Self {
                Self::of_wide(whole as i128, 1)
            }
        })*
    };
}

from_integers!(i32, i64, u32, u64, usize);

impl Default for Number {
    fn default() -> Self {
        Self::ZERO
    }
}

impl Add for &Number {
    type Output = Number;

    #[inline]
    fn add(self, other: Self) -> Number {
        match self.wide_with(other) {
            Some([a, b, c, d]) if b == d => Number::of_wide(a + c, b),
            Some([a, b, c, d]) => Number::of_wide(a * d + c * b, b * d),
            None => Number::of_large(self.large() + other.large()),
        }
    }
}

impl Sub for &Number {
    type Output = Number;

    fn sub(self, other: Self) -> Number {
        self + &-other
    }
}

impl Mul for &Number {
    type Output = Number;

    #[inline]
    fn mul(self, other: Self) -> Number {
        match self.wide_with(other) {
            Some([a, b, c, d]) => Number::of_wide(a * c, b * d),
            None => Number::of_large(self.large() * other.large()),
        }
    }
}

impl Neg for &Number {
    type Output = Number;

    fn neg(self) -> Number {
        match &self.0 {
            &Form::Small(numerator, denominator) => Number::of_parts(-numerator, denominator),
            Form::Large(ratio) => Number::of_large(-&**ratio),
        }
    }
}

impl Ord for Number {
    fn cmp(&self, other: &Self) -> Ordering {
        match self.wide_with(other) {
            Some([a, b, c, d]) => (a * d).cmp(&(c * b)),
            None => self.large().cmp(&other.large()),
        }
    }
}

impl PartialOrd for Number {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// As a decimal if that ends, and otherwise as `1/3`.
impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Form::Small(whole, 1) => write!(f, "{whole}"),
            _ => f.write_str(&self.finite_decimal().unwrap_or_else(|| self.large().to_string())),
        }
    }
}

impl fmt::Debug for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// As an integer if it is one, and otherwise as a float.
impl Serialize for Number {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.is_whole().then(|| self.large().numer().to_i128()).flatten() {
            Some(whole) => serializer.serialize_i128(whole),
            None => serializer.serialize_f64(self.to_f64().clamp(f64::MIN, f64::MAX)),
        }
    }
}
