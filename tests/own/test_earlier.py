"""Past runs, as people save them."""

import io

import pandas as pd
import pytest
from press import NSGA2, OBJECTIVES, VARIABLES, Counted, optimize, problem

import paretonet as pn
from paretonet.own.earlier import read_earlier

HEADER = "thickness,speed,temperature,throughput,energy,stress\n"
CLEAN = HEADER + "1.25,1400,181.5,17.5,6.375,58\n2,900,205,18,11.25,60.5\n4.5,2200,165,99,44,330\n"
FRAME = pd.read_csv(io.StringIO(CLEAN))
GERMAN = CLEAN.replace(",", ";").replace(".", ",")


def read(tmp_path, content):
    path = tmp_path / "old runs.CSV"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_earlier(path, problem())


SAVED = {
    "clean": CLEAN,
    "old Mac": CLEAN.replace("\n", "\r"),
    "Excel": ("sep=;\n" + GERMAN + ";;;;;\n").replace("\n", "\r\n").encode("utf-8-sig"),
    "Windows": FRAME.assign(note="répété à 20 °C").to_csv(index=False).encode("cp1252"),
    "Unicode text": CLEAN.replace(",", "\t").encode("utf-16"),
    "titled": "Trials; line 4\n\n" + CLEAN.replace("\n2,", "\n\n2,"),
    "rearranged": FRAME.iloc[:, ::-1].rename(columns=lambda name: f" {name.upper()} ").to_csv(),
    "spaced": CLEAN.replace(",", ", "),
    "thousands commas": CLEAN.replace("1400", '"1,400"'),
    "thousands points": GERMAN.replace("1400", "1.400"),
    "thousands spaces": GERMAN.replace("1400", "1\u00a0400,0"),
    "exponents": GERMAN.replace("1400", "1,400E+03"),
    "notes of two lines": FRAME.assign(note='a, "b"\nc').to_csv(index=False),
}


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED.keys())
def test_every_way_of_saving_gives_the_same_rows(content, tmp_path):
    assert read(tmp_path, content) == (FRAME.to_dict("records"), [])


def test_a_dataframe_with_any_index():
    for frame in (FRAME, FRAME.set_index(["speed", "thickness"]), FRAME.astype(str), FRAME.convert_dtypes()):
        assert read_earlier(frame, problem()) == (FRAME.to_dict("records"), [])
    with pytest.warns(UserWarning, match="row b: energy is missing"):
        read_earlier(FRAME.set_axis(list("abc")).assign(energy=[1, None, 2]), problem())


def test_a_workbook_with_a_cover_sheet_and_an_offset_table(tmp_path):
    path = tmp_path / "old.xlsx"
    with pd.ExcelWriter(path) as book:
        pd.DataFrame({"Trials": ["by Ana"]}).to_excel(book, sheet_name="Cover")
        FRAME.assign(energy=["6.375", True, 44]).to_excel(book, sheet_name="May", startrow=3, startcol=2)
    with pytest.warns(UserWarning, match="line 6: energy must be a number, not 'True'"):
        assert read_earlier(path, problem())[0] == FRAME.drop(1).to_dict("records")
    with pd.ExcelWriter(path, mode="a") as book:
        FRAME.to_excel(book, sheet_name="June")
    with pytest.raises(ValueError, match="'May' and sheet 'June'"):
        read_earlier(path, problem())


def test_unusable_rows_are_reported_by_line_and_the_rest_used(tmp_path):
    path = tmp_path / "old.csv"
    faults = {
        "7,900,190,500,1,10": "line 5: thickness must be at least 1 and at most 5, not 7",
        "3,900,190,500,,10": "line 6: energy is missing",
        "3,950,190,jammed,1,10": "line 7: throughput must be a number, not 'jammed'",
        "3,5,950,190,500,1,10": "line 8: it has more cells",
        "3,990,190": "line 9: throughput is missing",
    }
    path.write_text(CLEAN + "\n".join(faults))
    with pytest.warns(UserWarning, match="used 3 of 8 rows"):
        result = optimize(problem(), NSGA2, budget=1, earlier=path)
    for expected, reported in zip(faults.values(), result.skipped, strict=True):
        assert reported.startswith(expected)
    assert result.history["origin"].tolist() == ["earlier"] * 3 + ["initial"]
    assert result.front["throughput"].max() < 99  # the third row breaks the limit


def test_rows_swallowed_by_a_stray_quote_are_reported(tmp_path):
    text = HEADER.strip() + ',note\n1,100,150,1,1,1,new\n2,100,150,1,1,1,"\n3,100,150,1,1,1,"\n'
    with pytest.warns(UserWarning, match="lines 3 to 4: a stray quotation mark"):
        read(tmp_path, text)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no column is named 'thickness'"),
        (CLEAN.replace("stress", "strain"), "no column is named 'stress'"),
        (FRAME.assign(Speed=1).to_csv(), "2 columns are named 'speed'"),
        (HEADER + '2,"1,400",190,17,6,58', "line 2: '1,400' may be 1400 or 1.4"),
        (HEADER.replace(",", ";") + "2;1.400;190;17;6;58", "line 2: '1.400' may be 1.4 or 1400"),
        (HEADER + "9,900,190,17,6,58", "no row can be used\n  line 2"),
        (HEADER + "1\n" * 100_001, "limit of 100,000 rows"),
        (b"0" * 20_000_001, "limit of 20 MB"),
    ],
    ids=range(8),
)
def test_an_ambiguous_or_oversized_file_is_refused_with_the_cause(content, message, tmp_path):
    with pytest.raises(ValueError, match=message):
        read(tmp_path, content)


def test_names_that_differ_in_case_and_whole_numbers():
    declared = pn.Problem(variables={"t": pn.Integer(0, 9), "T": (0, 9)}, objectives=OBJECTIVES)
    frame = pd.DataFrame({"T": [0.5, 1], "t": [2.0, 2.5], "Energy": 1, "throughput": 2})
    with pytest.warns(UserWarning, match="row 1: t must be a whole number"):
        assert read_earlier(frame, declared)[0] == [{"t": 2, "T": 0.5, "throughput": 2, "energy": 1}]


def test_the_log_holds_earlier_rows_once_and_takes_later_ones(log):
    simulator = Counted()
    for budget, earlier in [(3, FRAME[:2]), (6, FRAME[:2]), (9, None), (12, FRAME)]:
        result = optimize(problem(simulator), NSGA2, budget=budget, log=log, earlier=earlier)
    assert len(set(simulator.calls)) == len(simulator.calls) == 12
    taken = result.history.query("origin == 'earlier'")
    assert taken[FRAME.columns].to_dict("records") == FRAME.to_dict("records")


def test_a_log_serves_as_earlier_runs_for_wider_bounds(log):
    first = optimize(problem(), NSGA2, budget=20, log=log)
    with pytest.warns(UserWarning, match="throughput is missing"):  # its failures
        wider = optimize(problem(variables=VARIABLES | {"speed": (0, 5000)}), NSGA2, budget=1, earlier=log)
    assert len(wider.history) == (first.history["status"] == "ok").sum() + 1
