//! The words that dates are made of. A new language is one row of months and one of weekdays.

use std::collections::HashMap;

use std::sync::LazyLock;

/// Earlier years are placeholders, such as .NET's `0001-01-01`, or mistakes.
pub const FIRST_YEAR: u32 = 1000;

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Word {
    Month(u32),
    /// A zone, in minutes east of UTC.
    Zone(i32),
    Am,
    Pm,
    /// A weekday, or a word such as "de" or "at" that is no part of the date.
    Filler,
    /// Says what the number before it is.
    Unit(Unit),
    /// The name of an era, and the year before its first.
    Era(u32),
    /// The start of two months' names, in one language or in two.
    EitherMonth(u32, u32),
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Unit {
    Year,
    Month,
    Day,
    Hour,
    Minute,
    Second,
}

/// Any start of three letters or more that only one month has stands for that month. English comes first,
/// and its names keep their meaning whatever follows.
const MONTHS: &[&str] = &[
    "january february march april may june july august september october november december",
    "janeiro fevereiro março/marco abril maio junho julho agosto setembro outubro novembro dezembro",
    "enero febrero marzo abril mayo junio julio agosto septiembre/setiembre octubre noviembre diciembre",
    "janvier février/fevrier mars avril mai juin juillet août/aout septembre octobre novembre décembre/decembre",
    "januar/jänner februar/feber märz/maerz/mrz april mai juni juli august september oktober november dezember",
    "gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre",
    "januari februari maart/mrt april mei juni juli augustus september oktober november december",
    "января/январь февраля/февраль марта апреля/апрель мая/май июня/июнь июля/июль августа сентября/сентябрь октября/октябрь ноября/ноябрь декабря/декабрь",
    "січня/січень лютого/лютий березня/березень квітня/квітень травня/травень червня/червень липня/липень серпня/серпень вересня/вересень жовтня/жовтень листопада грудня/грудень",
    "januari februari marts april maj juni juli augusti september oktober november desember",
    "ocak şubat mart nisan mayıs haziran temmuz ağustos eylül ekim kasım aralık",
    "januari februari maret april mei juni juli agustus september oktober november desember",
    "stycznia/styczeń lutego/luty marca/marzec kwietnia/kwiecień maja czerwca/czerwiec lipca/lipiec sierpnia/sierpień września/wrzesień października/październik listopada grudnia/grudzień",
    "ledna/leden února března/březen dubna/duben května/květen června/červen/čvn července/červenec/čvc srpna/srpen září října/říjen listopadu prosince/prosinec",
    "siječnja/siječanj veljače/veljača ožujka/ožujak travnja/travanj svibnja/svibanj lipnja/lipanj srpnja/srpanj kolovoza rujna/rujan listopada studenoga/studeni prosinca/prosinac",
    "januára februára marca/marec apríla mája júna júla augusta/avgusta septembra októbra/oktobra novembra decembra",
    "tammikuuta helmikuuta maaliskuuta huhtikuuta toukokuuta kesäkuuta heinäkuuta elokuuta syyskuuta lokakuuta marraskuuta joulukuuta",
    "január február március április május június július augusztus szeptember október november december",
    "ianuarie februarie martie aprilie mai iunie iulie august septembrie octombrie noiembrie decembrie",
    "gener febrer març abril maig juny juliol agost setembre octubre novembre desembre",
    "януари февруари март април май юни юли август септември октомври ноември декември",
    "ιανουαρίου/ιανουάριος φεβρουαρίου/φεβρουάριος μαρτίου/μάρτιος απριλίου/απρίλιος μαΐου/μαϊου/μαιου/μαίου/μάιος ιουνίου/ιούνιος ιουλίου/ιούλιος αυγούστου/αύγουστος σεπτεμβρίου/σεπτέμβριος οκτωβρίου/οκτώβριος νοεμβρίου/νοέμβριος δεκεμβρίου/δεκέμβριος",
    "يناير/جانفي فبراير/فيفري/شباط مارس/آذار أبريل/ابريل/إبريل/أفريل/نيسان مايو/أيار يونيو/يونيه/جوان/حزيران يوليو/يوليه/جويلية/تموز أغسطس/اغسطس/أوت سبتمبر/أيلول أكتوبر/اكتوبر نوفمبر ديسمبر",
    "ינואר פברואר מרץ אפריל מאי יוני יולי אוגוסט ספטמבר אוקטובר נובמבר דצמבר",
];

/// From Monday on. Any start of two letters or more is a weekday.
const WEEKDAYS: &[&str] = &[
    "monday tuesday/tues wednesday/weds thursday friday saturday sunday",
    "segunda terça/terca quarta quinta sexta sábado/sabado domingo",
    "lunes martes miércoles/miercoles jueves viernes sábado domingo",
    "lundi mardi mercredi jeudi vendredi samedi dimanche",
    "montag dienstag mittwoch donnerstag freitag samstag/sonnabend sonntag",
    "lunedì/lunedi martedì/martedi mercoledì/mercoledi giovedì/giovedi venerdì/venerdi sabato domenica",
    "maandag dinsdag woensdag donderdag vrijdag zaterdag zondag",
    "понедельник/пнд вторник/втр среда/срд четверг/чтв пятница/птн суббота/сбт воскресенье/вск",
    "понеділок вівторок середа четвер пʼятниця субота неділя/нд",
    "måndag/mandag tisdag/tirsdag onsdag torsdag fredag lördag/lørdag söndag/søndag",
    "pazartesi/pzt salı çarşamba perşembe cuma cumartesi/cmt pazar",
    "senin selasa rabu kamis jumat sabtu minggu",
    "poniedziałek/pn wtorek środa czwartek piątek/pt sobota niedziela/ndz",
    "pondělí úterý středa čtvrtek pátek sobota neděle",
    "ponedjeljak utorak srijeda četvrtak petak subota nedjelja",
    "maanantaina tiistaina keskiviikkona torstaina perjantaina lauantaina sunnuntaina",
    "hétfő kedd szerda csütörtök péntek szombat vasárnap",
    "luni marți/marţi miercuri joi vineri sâmbătă duminică",
    "δευτέρα τρίτη/τρι τετάρτη πέμπτη/πεμ παρασκευή σάββατο/σαβ κυριακή",
    "الاثنين/الإثنين الثلاثاء الأربعاء الخميس الجمعة السبت الأحد",
];

/// Vietnamese counts its weekdays from 2, after the word "thứ".
pub const COUNTED_WEEKDAYS: [&str; 6] = ["hai", "ba", "tư", "năm", "sáu", "bảy"];

const FILLERS: &str = "t at on of the st nd rd th de del à às a las la le er el um uhr om uur alle ore il h hs kl klo º feira \
    г года год в р r roku o v ora ngày năm lúc chủ nhật";

/// Names that stand for one offset. IST, AST, SST and the military letters stand for several, or
/// were defined backwards, so they are absent. CST is American, as in RFC 822, and BST British.
#[rustfmt::skip]
const ZONES: &[(&str, i32)] = &[
    ("z ut utc gmt wet", 0), ("edt", -240), ("pst akdt", -480), ("mst pdt", -420), ("est cdt cot pet", -300), ("cst mdt", -360),
    ("bst west cet met mez wat", 60), ("cest mest mesz eet sast cat", 120),
    ("eest msk мск eat trt idt", 180), ("msd", 240), ("pkt", 300), ("npt", 345), ("ict wib", 420),
    ("hkt sgt awst pht myt wita", 480), ("jst kst", 540), ("acst", 570), ("aest", 600), ("acdt", 630),
    ("aedt", 660), ("nzst", 720), ("nzdt", 780), ("brst", -120), ("ndt", -150), ("brt art adt", -180),
    ("nst", -210), ("akst", -540), ("hst", -600),
];

#[rustfmt::skip]
const CJK: &[(&str, Word)] = &[
    ("上午 早上 凌晨 午前 오전", Word::Am), ("下午 晚上 午後 오후", Word::Pm),
    ("星期一 星期二 星期三 星期四 星期五 星期六 星期日 星期天 周一 周二 周三 周四 周五 周六 周日 週一 週二 週三 週四 週五 週六 週日", Word::Filler),
    ("月曜日 火曜日 水曜日 木曜日 金曜日 土曜日 日曜日 월요일 화요일 수요일 목요일 금요일 토요일 일요일 火 水 木 金 土 화 수 목 금 토", Word::Filler),
    ("十一月", Word::Month(11)), ("十二月", Word::Month(12)), ("一月", Word::Month(1)), ("二月", Word::Month(2)),
    ("三月", Word::Month(3)), ("四月", Word::Month(4)), ("五月", Word::Month(5)), ("六月", Word::Month(6)),
    ("七月", Word::Month(7)), ("八月", Word::Month(8)), ("九月", Word::Month(9)), ("十月", Word::Month(10)),
    ("令和", Word::Era(2018)), ("平成", Word::Era(1988)), ("昭和", Word::Era(1925)), ("民國 民国", Word::Era(1911)),
    ("年 년", Word::Unit(Unit::Year)), ("月 월", Word::Unit(Unit::Month)), ("日 일 号 號", Word::Unit(Unit::Day)),
    ("时 時 点 點 시", Word::Unit(Unit::Hour)), ("分 분", Word::Unit(Unit::Minute)), ("秒 초", Word::Unit(Unit::Second)),
];

/// What each start of a name in `rows` stands for: a place in its row, counted from 1, and a second one if there is.
/// A whole name beats the start of a longer one.
fn starts(rows: &[&'static str], shortest: usize) -> HashMap<&'static str, (u32, Option<u32>)> {
    let mut starts = HashMap::new();
    for (language, row) in rows.iter().enumerate() {
        for (number, name) in (1..)
            .zip(row.split(' '))
            .flat_map(|(number, names)| names.split('/').map(move |name| (number, name)))
        {
            for start in name
                .char_indices()
                .skip(shortest - 1)
                .map(|(at, c)| &name[..at + c.len_utf8()])
            {
                let (first, second, (is_english, is_whole)) =
                    starts
                        .entry(start)
                        .or_insert((number, None, (language == 0, start == name)));
                if *first != number && !*is_english && (start == name || !*is_whole) {
                    *second = Some(number);
                }
            }
        }
    }
    starts
        .into_iter()
        .map(|(start, (first, second, _))| (start, (first, second)))
        .collect()
}

static WEEKDAY_STARTS: LazyLock<HashMap<&str, (u32, Option<u32>)>> =
    LazyLock::new(|| starts(WEEKDAYS, 2));

static WORDS: LazyLock<HashMap<&str, Word>> = LazyLock::new(|| {
    let mut words: HashMap<_, _> = WEEKDAY_STARTS
        .keys()
        .copied()
        .chain(FILLERS.split_whitespace())
        .map(|word| (word, Word::Filler))
        .collect();
    let month = |(first, second): (u32, Option<u32>)| {
        second.map_or(Word::Month(first), |second| {
            Word::EitherMonth(first, second)
        })
    };
    words.extend(
        starts(MONTHS, 3)
            .into_iter()
            .map(|(start, months)| (start, month(months))),
    );
    let zones = ZONES
        .iter()
        .map(|&(names, minutes)| (names, Word::Zone(minutes)));
    for (names, meaning) in zones
        .chain(CJK.iter().copied())
        .chain([("am", Word::Am), ("pm", Word::Pm)])
    {
        words.extend(names.split(' ').map(|name| (name, meaning)));
    }
    words
});

pub fn look_up(word: &str) -> Option<Word> {
    let lower = word.to_lowercase();
    WORDS
        .get(&*lower)
        .copied()
        .or_else(|| misspelt_month(&lower).map(Word::Month))
}

/// `Some` if the word can be a weekday, with that day from 1 for Monday unless languages disagree on it.
pub fn weekday(word: &str) -> Option<Option<u32>> {
    WEEKDAY_STARTS
        .get(&*word.to_lowercase())
        .map(|(first, second)| second.is_none().then_some(*first))
}

pub fn is_filler(word: &str) -> bool {
    FILLERS
        .split_whitespace()
        .any(|filler| filler.eq_ignore_ascii_case(word))
}

/// A zone's abbreviation, in minutes east of UTC. It spares the usual date the table of all words.
pub fn zone(name: &[u8]) -> Option<i32> {
    let is_named = |names: &str| {
        names
            .as_bytes()
            .split(|byte| *byte == b' ')
            .any(|own| own.eq_ignore_ascii_case(name))
    };
    ZONES
        .iter()
        .find(|(names, _)| is_named(names))
        .map(|(_, minutes)| *minutes)
}

/// The long English month that `word` is with one letter added, lost, changed or moved by one place.
fn misspelt_month(word: &str) -> Option<u32> {
    let is_near = |name: &str| {
        let (word, name) = (word.as_bytes(), name.as_bytes());
        let same = word.iter().zip(name).take_while(|(a, b)| a == b).count();
        let (a, b) = (&word[same..], &name[same..]);
        let is_swap =
            matches!((a, b), ([a1, a2, a @ ..], [b1, b2, b @ ..]) if (a1, a2, a) == (b2, b1, b));
        same >= 3
            && (is_swap
                || a.get(1..) == Some(b)
                || Some(a) == b.get(1..)
                || a.get(1..) == b.get(1..))
    };
    (1..)
        .zip(MONTHS[0].split(' '))
        .find(|(_, name)| name.len() > 5 && is_near(name))
        .map(|(month, _)| month)
}

/// CJK text has no spaces, so a word is the longest start of `text` that is in the table.
pub fn cjk_word_length(text: &str) -> Option<usize> {
    const CHAR_BYTES: usize = 3;
    [3, 2]
        .map(|chars| chars * CHAR_BYTES)
        .into_iter()
        .find(|&length| {
            text.get(..length)
                .is_some_and(|word| WORDS.contains_key(word))
        })
}

#[inline]
pub fn english_month(name: [u8; 3]) -> Option<u32> {
    const NAMES: &[u8; 48] = b"Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec ";
    let padded = [name[0], name[1], name[2], b' '];
    (1..)
        .zip(NAMES.as_chunks().0)
        .find(|(_, own)| **own == padded)
        .map(|(month, _)| month)
}

/// No place is more than 14 hours from UTC.
#[inline]
pub fn offset_seconds(sign: char, hours: u32, minutes: u32) -> Option<i32> {
    let seconds =
        (hours <= 14 && minutes < 60).then(|| (hours * 3600 + minutes * 60).cast_signed())?;
    match sign {
        '+' => Some(seconds),
        '-' => Some(-seconds),
        _ => None,
    }
}
