from playwright.sync_api import expect

from tests.browser import paste, settle, visit
from tests.synthetic import LYSOZYME


def test_with_no_sequence_a_general_plate_is_offered(open_page):
    app = open_page("Plate")
    assert "Paste a sequence" in app.info[0].value
    app.toggle("no sequence").set_value(True).run()
    app.radio("wells").set_value(24).run()
    assert not app.exception
    assert any("exploring: **24**" in text.value for text in app.markdown)

    app.text_input("avoid").set_value("**zorbamide**").run()
    assert r"\*\*zorbamide" in app.error[0].value
    assert app.text_input("avoid").value == "**zorbamide**"
    assert any("Covers" in table.value for table in app.dataframe)


def test_from_a_pasted_sequence_to_a_downloaded_sheet(browser, real_app):
    page = visit(browser, real_app)
    paste(page, f">hen lysozyme\n{LYSOZYME}")
    expect(page.get_by_text("Recipes that were really mixed")).to_be_visible()
    page.get_by_role("link", name="Plate").first.click()
    expect(page.get_by_text("variations on them")).to_be_visible()
    settle(page)
    with page.expect_download() as download:
        page.get_by_role("button", name="sheet").click()
    sheet = download.value.path().read_text(encoding="utf-8")
    assert all(text in sheet for text in ("hen lysozyme", "sodium chloride", "H12"))

    page.get_by_role("tab", name="Which screen").click()
    expect(page.get_by_role("button", name="Download the ranked wells")).to_be_visible()
