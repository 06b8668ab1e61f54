package dev.backstop.cli.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.backstop.triage.DeadLetter;
import dev.backstop.triage.Filter;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

@Tag("browser")
class BrowserTest {
  private static final String MARKUP = "<img src=x onerror=\"document.title='ran'\"><b>bold</b>";

  private Shop shop;
  private ChromeDriver browser;

  @BeforeEach
  void start(@TempDir Path profile) throws Exception {
    shop = new Shop();
    browser = Chromium.start(profile);
  }

  @AfterEach
  void stop() {
    if (browser != null) {
      browser.quit();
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

    browser.get(home);
    see("This console needs its token");
    assertThat(browser.executeScript("return document.styleSheets.length")).isEqualTo(1L);
    browser.get(console.link());
    assertThat(browser.getCurrentUrl()).isEqualTo(home);
    assertThat(browser.executeScript("return document.cookie")).isEqualTo("");

    open("PermanentException");
    see("3 would fail the same way again");
    shop.deployFix();
    open("Mark fixed");
    giveReason("release 2.4.1");
    see("Marked 3 dead letters fixed.");
    open("Plan a redrive");
    see("2 dead letters can be redriven", "1 overtaken");
    browser.findElement(By.name("canary")).sendKeys(Keys.ENTER);
    see("Redrive 2 dead letters?");

    // Held back until its page is open, so that only live progress can show its end.
    shop.triage.as("test").pause("ledger", "not yet");
    giveReason("the fix is deployed");
    see("ledger is paused");
    shop.triage.as("test").resume("ledger", "go on");
    see("Finished", "2 of 2 processed");
    assertThat(shop.ledger()).containsExactlyInAnyOrder("later", "bug 1", "bug 2");

    open("Dead letters");
    open("cannot book");
    see("Dead letter " + unsafe.id(), "Unsafe");
    open("Show the payload");
    see("As delivered");
    assertThat(browser.findElement(By.cssSelector("#payload pre")).getText())
        .isEqualTo("bug " + MARKUP);
    assertThat(browser.findElements(By.cssSelector("main img, pre *"))).isEmpty();

    open("Plan a redrive");
    see("Refused.", "A later message of its key was applied");
    assertThat(browser.findElements(By.tagName("form"))).isEmpty();

    open("Audit");
    see("release 2.4.1", "the fix is deployed", "on-call");
    assertThat(shop.triage.list(Filter.all(), 0, 10).items())
        .extracting(DeadLetter::id)
        .containsExactly(unsafe.id());
    assertThat(browser.manage().logs().get(LogType.BROWSER).getAll())
        .extracting(LogEntry::getMessage)
        .as("script errors and breaches of the content security policy")
        .allMatch(message -> message.contains("401") || message.contains("favicon.ico"));
  }

  /** Follows a link by keyboard. */
  private void open(String link) {
    eventually(() -> browser.findElement(By.partialLinkText(link)).sendKeys(Keys.ENTER));
  }

  private void giveReason(String reason) {
    eventually(() -> browser.findElement(By.name("reason")).sendKeys(reason, Keys.ENTER));
  }

  private void see(String... texts) {
    eventually(() -> assertThat(browser.findElement(By.tagName("main")).getText()).contains(texts));
  }

  private static void eventually(Runnable step) {
    await()
        .atMost(Shop.PATIENCE)
        .ignoreExceptionsInstanceOf(WebDriverException.class)
        .untilAsserted(step::run);
  }
}
