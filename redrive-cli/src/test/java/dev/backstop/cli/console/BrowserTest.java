package dev.backstop.cli.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.backstop.triage.DeadLetter;
import dev.backstop.triage.Filter;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;

@Tag("browser")
class BrowserTest {
  private static final String MARKUP = "<img src=x onerror=\"document.title='ran'\"><b>bold</b>";

  private Shop shop;
  private Browser browser;

  @BeforeEach
  void start(@TempDir Path profile) throws Exception {
    shop = new Shop();
    browser = new Browser(profile);
  }

  @AfterEach
  void stop() {
    if (browser != null) {
      browser.close();
    }
    shop.close();
  }

  @Test
  void goesFromACauseToAFinishedRedriveAndLeavesTheUnsafeMessage() throws Exception {
    shop.fail("account-1", "bug 1");
    shop.fail("account-2", "bug 2");
    DeadLetter unsafe = shop.failAndOvertake("account-3", "bug " + MARKUP);
    Console console = shop.console();
    String home = "http://127.0.0.1:" + console.port() + "/";

    browser.driver.get(home);
    browser.see("This console needs its token");
    assertThat(browser.driver.executeScript("return document.styleSheets.length")).isEqualTo(1L);
    browser.driver.get(console.link());
    assertThat(browser.driver.getCurrentUrl()).isEqualTo(home);
    assertThat(browser.driver.executeScript("return document.cookie")).isEqualTo("");

    browser.open("PermanentException");
    browser.see("3 would fail the same way again");
    shop.deployFix();
    browser.open("Mark fixed");
    browser.giveReason("release 2.4.1");
    browser.see("Marked 3 dead letters fixed.");
    browser.open("Plan a redrive");
    browser.see("2 dead letters can be redriven", "1 overtaken");
    browser.driver.findElement(By.name("canary")).sendKeys(Keys.ENTER);
    browser.see("Redrive 2 dead letters?");

    // Held back until its page is open, so that only live progress can show its end.
    shop.triage.as("test").pause("ledger", "not yet");
    browser.giveReason("the fix is deployed");
    browser.see("ledger is paused");
    shop.triage.as("test").resume("ledger", "go on");
    browser.see("Finished", "2 of 2 processed");
    assertThat(shop.ledger()).containsExactlyInAnyOrder("later", "bug 1", "bug 2");

    browser.open("Dead letters");
    browser.open("cannot book");
    browser.see("Dead letter " + unsafe.id(), "Unsafe");
    browser.open("Show the payload");
    browser.see("As delivered");
    assertThat(browser.driver.findElement(By.cssSelector("#payload pre")).getText())
        .isEqualTo("bug " + MARKUP);
    assertThat(browser.driver.findElements(By.cssSelector("main img, pre *"))).isEmpty();

    browser.open("Plan a redrive");
    browser.see("Refused.", "A later message of its key was applied");
    assertThat(browser.driver.findElements(By.cssSelector("main form"))).isEmpty();

    browser.open("Audit");
    browser.see("release 2.4.1", "the fix is deployed", "on-call");
    assertThat(shop.triage.list(Filter.all(), 0, 10).items())
        .extracting(DeadLetter::id)
        .containsExactly(unsafe.id());
    browser.assertNoErrors("401");
  }

  @Test
  void ofTwoTabsTheLaterIsRefusedAndKeepsWhatWasTyped() throws Exception {
    shop.triage.as("setup").markFixed(Filter.all().id(shop.fail("account-1", "bug").id()), "one");
    shop.fail("account-2", "bug");
    long doubt = shop.failInDoubt("account-3", "receipt");
    browser.signIn(shop.console());

    browser.go("/discard?verdict=safe");
    browser.see("Discard 1 dead letter?");
    browser.inAnotherTab(
        "/mark-fixed?key=account-2",
        () -> {
          browser.giveReason("deployed");
          browser.see("Marked 1 dead letter fixed.");
        });
    browser.giveReason("test data");
    browser.see("Nothing was changed", "Discard 2 dead letters?");
    browser.look("stale-discard");
    assertThat(browser.field("reason").getDomProperty("value")).isEqualTo("test data");
    assertThat(shop.triage.tally(Filter.all()).verdicts().total()).isEqualTo(3);

    browser.go("/dead-letters/" + doubt);
    browser.inAnotherTab(
        "/dead-letters/" + doubt,
        () -> {
          resolveAsHappened("81");
          browser.see("Resolved the step charge.");
        });
    resolveAsHappened("82");
    browser.see("Nothing was changed", "Happened");
    browser.look("stale-resolve");
    assertThat(shop.triage.show(doubt).steps().get(0).resultJson()).isEqualTo("81");
    browser.assertNoErrors("409");
  }

  @Test
  void anEditChangesOnlyWhatWasTyped() throws Exception {
    long id = shop.fail("account-1", "\n{\"cur\":\"yen\",\n\t\"note\":\"é <b>&amp;\"}").id();
    browser.signIn(shop.console());

    browser.go("/dead-letters/" + id + "/edit");
    browser.field("payload").sendKeys(Keys.chord(Keys.CONTROL, Keys.END), "x");
    browser.giveReason("a slip");
    browser.see("not valid JSON", "Save it anyway");
    browser.look("edit");
    browser.field("payload").sendKeys(Keys.chord(Keys.CONTROL, Keys.END), Keys.BACK_SPACE, " ");
    browser.press("Save");

    browser.see("Edited the payload.");
    assertThat(shop.triage.payload(id).edited())
        .asString(UTF_8)
        .isEqualTo("\n{\"cur\":\"yen\",\n\t\"note\":\"é <b>&amp;\"} ");
  }

  @Test
  void aRenewalKeepsTheFocusWhereItWas() throws Exception {
    shop.fail("account-1", "bug");
    browser.signIn(shop.console());
    browser.go("/causes/" + shop.fail("account-2", "bug").cause());
    // The tile above leads to the same address.
    browser.driver.executeScript(
        "arguments[0].focus()", browser.driver.findElement(By.linkText("All 2")));

    shop.fail("account-3", "bug");
    browser.see("All 3");
    assertThat(browser.driver.switchTo().activeElement().getText()).isEqualTo("All 3");
  }

  @Test
  void aPageWhoseRenewalHangsSaysThatItIsOutOfDate() throws Exception {
    browser.signIn(shop.console());
    browser.go("/consumers");
    browser.see("Up to date");
    try (Connection blocker = DriverManager.getConnection(shop.url)) {
      blocker.setAutoCommit(false);
      blocker.createStatement().execute("lock table backstop.outbox");
      await().atMost(Duration.ofSeconds(20)).until(() -> browser.text().contains("out of date"));
      assertThat(browser.text()).doesNotContain("Up to date");
    }
    browser.see("Up to date");
  }

  @Test
  void theAuditsReasonsHaveRoomOnASmallLaptop() throws Exception {
    shop.fail("account-1", "bug");
    shop.triage
        .as("alexandra.konstantinopoulou")
        .markFixed(Filter.all(), "release 4.2.1 accepts amounts in yen, which have no decimals");
    browser.signIn(shop.console());

    browser.resize(1024);
    browser.go("/audit");

    assertThat(browser.driver.findElement(By.cssSelector("td.main")).getSize().getWidth())
        .isGreaterThan(400);
  }

  private void resolveAsHappened(String result) {
    browser.driver.findElement(By.cssSelector("[value=happened]")).click();
    browser.field("result").sendKeys(result);
    browser.giveReason("on the statement");
  }
}
