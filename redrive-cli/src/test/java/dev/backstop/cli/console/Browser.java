package dev.backstop.cli.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Stream;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.WindowType;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/** A person at Chromium, who works by keyboard and waits for each page. */
final class Browser implements AutoCloseable {
  private static final int DESKTOP = 1280;
  private static final int PHONE = 375;

  final ChromeDriver driver;
  private URI home;

  Browser(Path profile) {
    driver = Chromium.start(profile);
  }

  void signIn(Console console) {
    home = URI.create(console.link());
    driver.get(console.link());
  }

  void go(String page) {
    driver.get(home.resolve(page).toString());
  }

  void inAnotherTab(String page, Runnable steps) {
    String first = driver.getWindowHandle();
    driver.switchTo().newWindow(WindowType.TAB);
    go(page);
    steps.run();
    driver.close();
    driver.switchTo().window(first);
  }

  void open(String link) {
    eventually(() -> driver.findElement(By.partialLinkText(link)).sendKeys(Keys.ENTER));
  }

  void press(String button) {
    eventually(
        () ->
            driver
                .findElement(By.xpath("//button[starts-with(., '" + button + "')]"))
                .sendKeys(Keys.ENTER));
  }

  WebElement field(String name) {
    return driver.findElement(By.name(name));
  }

  /** Replaces a field's text, and sends its form. */
  void enter(String name, String text) {
    eventually(
        () -> {
          field(name).clear();
          field(name).sendKeys(text, Keys.ENTER);
        });
  }

  void giveReason(String reason) {
    enter("reason", reason);
  }

  String text() {
    return driver.findElement(By.tagName("main")).getText();
  }

  void see(String... texts) {
    eventually(() -> assertThat(text()).contains(texts));
  }

  /**
   * Checks that the page fits a phone and a desktop. With {@code -Dscreenshots=DIRECTORY}, it also
   * saves a picture of each.
   */
  void look(String name) throws IOException {
    String directory = System.getProperty("screenshots");
    for (int width : new int[] {PHONE, DESKTOP}) {
      resize(width, 600);
      assertThat((Long) driver.executeScript("return document.documentElement.scrollWidth"))
          .as("the width of %s", name)
          .isLessThanOrEqualTo(width);
      if (directory != null) {
        resize(
            width,
            ((Long) driver.executeScript("return document.documentElement.scrollHeight"))
                .intValue());
        Files.write(
            Path.of(directory, name + "-" + width + ".png"),
            driver.getScreenshotAs(OutputType.BYTES));
      }
    }
  }

  void resize(int width) {
    resize(width, 900);
  }

  /** There was no script error or breach of the content security policy, and no other status. */
  void assertNoErrors(String... expectedStatuses) {
    assertThat(driver.manage().logs().get(LogType.BROWSER).getAll())
        .extracting(LogEntry::getMessage)
        .allMatch(
            message ->
                message.contains("favicon.ico")
                    || Stream.of(expectedStatuses).anyMatch(message::contains));
  }

  @Override
  public void close() {
    driver.quit();
  }

  private void resize(int width, int height) {
    driver.executeCdpCommand(
        "Emulation.setDeviceMetricsOverride",
        Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", false));
  }

  private static void eventually(Runnable step) {
    await()
        .atMost(Duration.ofMinutes(1))
        .ignoreExceptionsInstanceOf(WebDriverException.class)
        .untilAsserted(step::run);
  }
}
