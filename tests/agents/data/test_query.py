from datetime import date

import pytest
from ecoagent.agents.data import sandbox
from ecoagent.agents.data.parsing import Parser
from ecoagent.agents.data.query import Query, data_of, text_of
from ecoagent.agents.data.sandbox import QueryError
from ecoagent.agents.data.statement import Values
from ecoagent.agents.data.tables import schema_of
from ecoagent.agents.findings import Row, Table
from ecoagent.agents.plans import Step

PARSER = Parser("en-US", date(2027, 1, 4))
BILLS = [
    ["Quillon Cafe", "Food", "-$4.10", "Jan 3"],
    ["O'Hara & Sons", "Home", "-$600.20", "Jan 2"],
    ["Quillon Cafe", "Food", "-$510.00", "Dec 30"],
]
VALUES = {"<TEXT_1>": "o'hara", "<AMOUNT_1>": "$500", "<VALUE_1>": "12.50", "<TEXT_2>": "x'; drop table bills; --"}


def table(rows=BILLS, **more):
    return Table(name="bills", rows=PARSER.rows([Row(cells=cells) for cells in rows]), **more)


def query(sql, bills=None):
    return Query(sql, {"bills": bills or table()}, Values(VALUES.__getitem__, ["<VALUE_1>"]), PARSER)


@pytest.mark.parametrize(
    ("sql", "text"),
    [
        ("select sum(amount) from bills", "-1114.3"),
        ("select printf('%.2f', -sum(amount)) from bills where text like '%' || :TEXT_1 || '%';", "600.20"),
        ("select count(*) from bills where title like '%<TEXT_1>%' or title like '%:TEXT_2%'", "1"),
        ("select count(*) from bills where -amount > :AMOUNT_1", "2"),
        ("select :VALUE_1 > 100, <VALUE_1> * 2", "0 | 25"),
        ("select title from bills where date >= '2027-01-01' order by date", "O'Hara & Sons, Quillon Cafe"),
        ("select c2, count(*) from bills group by 1", "Food | 2\nHome | 1"),
        ('select sum(c3), max(b.c3), count(*) from bills b where c3 < -5 or c2 = "Food"', "-1114.3 | -4.1 | 3"),
        ("select title from bills order by c3 limit 1", "O'Hara & Sons"),
        ("select julianday('2027-03-01') - julianday('2027-01-04')", "56"),
        ("select minutes('1 h 5 min') + amount('$2'), day('Yesterday')", "67 | 2027-01-03"),
    ],
)
def test_a_query_gives_its_result_as_text(sql, text):
    assert text_of(query(sql).run()) == text


def test_a_result_is_a_value_a_list_or_a_table():
    sqls = ("select count(*) from bills", "select n from bills", "select n, c2 as kind from bills limit 1")
    assert [data_of(query(sql).run()) for sql in sqls] == [3, [1, 2, 3], [{"n": 1, "kind": "Food"}]]


@pytest.mark.parametrize(
    "sql",
    [
        "attach '{}' as other",
        "vacuum into '{}'",
        "delete from bills",
        "select 1; select 2",
        "pragma query_only = off",
        "select * from pragma_database_list",
        "select load_extension('{}')",
        "select zeroblob(1e9)",
        "with recursive up(x) as (select 1 union all select x + 1 from up) select x from up",
        "with recursive up(x) as (select 1 union all select x + 1 from up) select max(x) from up",
        "select '\0'",
        "select count(*) from bills where \"status\" = 'paid'",
        "select count(*) from bills where c7 like '%x%'",
        "select count(*) from bills where minutes(c2) > 3",
    ],
)
def test_a_query_can_only_read_and_only_briefly(sql, tmp_path, monkeypatch):
    monkeypatch.setattr(sandbox, "MAX_SECONDS", 0.1)
    with pytest.raises(QueryError):
        query(sql.format(tmp_path / "made.db")).run()
    assert not (tmp_path / "made.db").exists()


@pytest.mark.parametrize("sql", ["select json_extract('{}', title) from bills", "select json_extract('{}', :TEXT_1)"])
def test_an_error_quotes_no_value(sql):
    with pytest.raises(QueryError) as error:
        query(sql).run()
    assert not {"quillon", "hara"} & {*str(error.value).lower().replace("'", " ").split()}


def test_a_row_that_could_not_be_parsed_is_a_doubt_only_where_it_could_count():
    bills = table([*BILLS, ["Tram", "Travel", "Pending", "Dec 29"]])
    whole, food = (query(f"select sum(amount) from bills {where}", bills).run() for where in ("", "where c2 = 'food'"))
    assert (whole.note, bool(whole.doubt)) == ("1 row was passed over, as no amount could be read there.", True)
    assert (food.rows, food.note, food.doubt) == ([[-514.1]], "", "")
    assert query("select sum(amount(c3)) from bills", bills).run().doubt
    with pytest.raises(QueryError, match="minutes is null in every row"):
        query("select count(*) from bills where minutes > 3").run()


def test_a_part_of_a_list_is_never_the_whole():
    result = query("select count(*) from bills", table(gap="it goes on beyond 2,000 rows")).run()
    assert "2,000 rows" in result.doubt
    assert "2,000 rows" in result.note


def test_a_result_knows_which_of_two_namesakes_it_came_from():
    assert query("select title from bills where amount < -500 order by 1 desc").run().sources == [3, 2]
    assert query("select title from bills group by title").run().sources == []


def test_only_the_phones_data_and_the_calendar_ground_a_result():
    sqls = ("select 'Yes'", "select count(*) from bills", "select date('2027-01-04', '+3 days')")
    assert [query(sql).run().grounded for sql in sqls] == [False, True, True]


def test_a_guessed_word_that_no_row_has_is_noticed():
    def unmatched(where):
        asked = query(f"select strftime('%Y', date) from bills where {where}")
        return asked.unmatched(asked.run())

    assert unmatched("text like '%Dining%'") == ["%Dining%"]
    assert unmatched("c2 in ('Dining', 'food')") == unmatched("title = :TEXT_2") == []


def test_a_sum_of_spending_and_refunds_is_noticed():
    bills = table([*BILLS, ["Quillon Cafe", "Food", "+$4.10", "Dec 29"]])
    wheres = ("", "where amount < 0", "where c2 = 'Home'")
    queries = [query(f"select sum(abs(amount)) from bills {where}", bills) for where in wheres]
    assert [asked.mixes_signs(asked.run()) for asked in queries] == [True, False, False]


def test_the_planner_is_told_columns_and_kinds_and_no_cell():
    told = schema_of(table(), lambda label: True)
    assert "amount (signed), date, c1 (text), c2 (text), c3 (amount), c4 (date)" in told
    assert not [cell for row in BILLS for cell in row if cell in told]


def test_masking_a_query_changes_only_its_literals():
    step = Step(action="compute", text="<VALUE_1>", sql="select n from bills where c1 = 'Ann' and n > 7 -- Ann")
    masked = step.rewrite(lambda text: {"Ann": "<PERSON_1>", "7": "it's"}.get(text, text))
    assert masked.sql.strip() == "select n from bills where c1 = '<PERSON_1>' and n > 'it''s'"
