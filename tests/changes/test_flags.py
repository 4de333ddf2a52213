import pytest
from hypothesis import given

from copydesk.changes.fact_flags import fact_flags
from copydesk.changes.flags import Flag
from copydesk.content.document import Content
from copydesk.content.fields import Field
from tests.support.texts import markdown_soup, typed_fields


def flags(before, after):
    return fact_flags(Content(body=before), Content(body=after), [])


def test_a_lost_link_is_flagged():
    assert flags("See **our** [prices](/pricing).", "See our prices.") == [
        Flag("link", "The link /pricing was removed from body.")
    ]


@pytest.mark.parametrize(
    ("before", "after", "kind", "words"),
    [
        ("49 seats, 49 desks", "94 seats, 49 desks", "number", "49 became 94"),
        ("Up 5%", "Up 5", "number", "5% became 5"),
        ("It is 3 °C", "It is -3 °C", "number", "3 became -3"),
        ("Two days", "Three days", "number", "two became three"),
        ("Open at 9:00 am", "Open at 9:00 pm", "number", "9:00 am became 9:00 pm"),
        ("From $1,049.50.", "From €1,049.50.", "price", "$1,049.50 became €1,049.50"),
        ("Ab 49 €", "Ab 94 €", "price", "49 € became 94 €"),
        ("&pound;5", "&pound;6", "price", "£5 became £6"),
        ("料金は500円です", "料金は600円です", "price", "500円 became 600円"),
        ("a\nb\nc\nOn March\n3, 2026", "a\nb\nc\nOn March\n4, 2026", "date", "March 3, 2026 became March 4"),
        ("Shut on Mondays", "Shut on Sundays", "date", "Monday became Sunday"),
        ("By 2026-03-16.", "Soon.", "date", "2026-03-16 was removed"),
        ("[a][r]\n\n[r]: /1", "[a][r]\n\n[r]: /2", "link", "/1 became /2"),
        ("Hi", "Hi ![a](a1.png)", "link", "a1.png was added"),
        ("Ask a@b.com.", "Ask c@b.com.", "email", "a@b.com became c@b.com"),
        ("On 020 7946 0958", "On 020 7946 0959", "phone", "020 7946 0958 became 020 7946 0959"),
        ("Run `rm -r 1`", "Run `rm -rf 1`", "code", "`rm -r 1` became `rm -rf 1`"),
        ("```\n" + "x\n" * 200 + "old\n```", "```\n" + "x\n" * 200 + "new\n```", "code", "old ``` became …"),
        ('Hi\n\n{{< figure src="1.jpg" >}}', "Hi", "shortcode", '{{< figure src="1.jpg" >}} was removed'),
    ],
)
def test_each_changed_detail_has_one_flag(before, after, kind, words):
    (flag,) = flags(before, after)
    assert flag.kind == kind
    assert words in flag.message


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("It costs $5, see [here](/a).", "For **$5** you get [all this](/a)."),
        ("[a](/b)", "[a][r]\n\n[r]: /b"),
        ("1. a\n2. b", "1. a\n2. c\n3. b"),
        ("We have 3 vans.\n\nWe have 9 bikes.", "We have 9 bikes.\n\nWe have 3 vans."),
        ("Let&#39;s\r\n```\r\na\r\n```", "Let's\n```\na\n```"),
    ],
)
def test_rewording_around_the_details_is_not_flagged(before, after):
    assert flags(before, after) == []


def test_prices_that_swap_places_are_flagged():
    (flag,) = flags("Basic is $49. Pro is $99.", "Basic is $99. Pro is $49.")
    assert flag.kind == "price"
    assert "changed places" in flag.message


def test_fields_and_properties_are_flagged_by_path():
    plans = Field(name="plans", type="list", fields=typed_fields(seats="number"))
    fields = [*typed_fields(intro="richtext", photo="image", on="toggle"), plans]

    def page(digit):
        values = {"intro": f'<h{digit}><a href="/{digit}">a</a>', "photo": f"{digit}.png", "on": digit == 1}
        values["plans"] = [{"seats": 7}, {"seats": digit}]
        return Content(values, seo={"properties": {"offers": {"price": digit}}})

    assert [flag.message for flag in fact_flags(page(1), page(2), fields)] == [
        "The link /1 became /2 in intro.",
        "The link 1.png became 2.png in photo.",
        "The number 1 became 2 in plans.1.seats.",
        "The number 1 became 2 in seo.offers.price.",
    ]


def test_flags_are_bounded_and_say_how_many_more_there_are():
    found = flags("", f"[a](/{'x' * 5_000}) " + "; ".join(map(str, range(100))) + " for $1 or $1")
    assert found[0].message == "The price $1 was added to body (2 times)."
    assert found[-1] == Flag("number", "Number: 82 more to check.")
    assert len(found) == 21
    assert max(len(flag.message) for flag in found) < 300


@given(markdown_soup, markdown_soup)
def test_a_changed_price_is_flagged_whatever_follows_it(before, after):
    assert Flag("price", "The price $49 became $94 in body.") in flags(
        f"$49.\n\n{before}", f"$94.\n\n{after}"
    )


@pytest.mark.parametrize(
    ("before", "after", "words"),
    [
        ("Runs every 3 hours.", "Runs every 3 days.", "3 hours became 3 days"),
        ("Up to 50 per week", "Up to 50 per day", "50 per week became 50 per day"),
        ("50 new certificates per week", "50 new certificates per day", "per week became per day"),
        ("From $5/month", "From $5/year", "$5/month became $5/year"),
        ("From $5 a month", "From $5 a week", "$5 a month became $5 a week"),
        ("From $5 per user", "From $5 per team", "$5 per user became $5 per team"),
        ("Checked hourly.", "Checked daily.", "hourly became daily"),
        ("Checked every hour.", "Checked every day.", "every hour became every day"),
        ("Within one week", "Within one month", "one week became one month"),
        ("A 90-day term", "A 90-week term", "90-day became 90-week"),
        ("In **3** hours", "In **3** days", "3 hours became 3 days"),
        ("In 3&nbsp;hours", "In 3&nbsp;days", "3 hours became 3 days"),
        ("In 3\nhours", "In 3\ndays", "3 hours became 3 days"),
        ("In 3 business days", "In 3 days", "3 business days became 3 days"),
        ("It is 5 km off", "It is 5 miles off", "5 km became 5 miles"),
        ("Take 5mg", "Take 5g", "5mg became 5g"),
        ("Has 8 MB", "Has 8 Mb", "8 MB became 8 Mb"),
        ("Bake at 180 °C", "Bake at 180 °F", "180 °C became 180 °F"),
        ("Costs 5 francs", "Costs 5 yen", "5 francs became 5 yen"),
        ("Alle drei Stunden", "Alle drei Tage", "drei Stunden became drei Tage"),
        ("50 par semaine", "50 par jour", "50 par semaine became 50 par jour"),
        ("3時間ごとに", "3日ごとに", "3時間 became 3日"),
        ("3시간마다", "3일마다", "3시간 became 3일"),
    ],
)
def test_a_unit_belongs_to_its_number(before, after, words):
    (flag,) = flags(before, after)
    assert flag.kind == "number"
    assert words in flag.message


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("We have 3 vans.", "We have 3 lorries."),
        ("It takes 3 hours.", "It is a 3-hour job."),
        ("Up 5%", "Up 5 per cent"),
        ("50 per week", "50 times a week"),
        ("Checked every day.", "Checked daily."),
        ("One of us takes a second look.", "We look again."),
    ],
)
def test_another_noun_or_another_spelling_of_the_unit_is_not_flagged(before, after):
    assert flags(before, after) == []
