package dev.backstop.cli.console;

import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;

@Tag("browser")
class ReplaysInABrowserTest {
  @Test
  void provesAFixRepairsALossAndReprocesses(@TempDir Path profile) throws Exception {
    try (KafkaShop kafka = new KafkaShop();
        Browser browser = new Browser(profile)) {
      kafka.lose("lost 1", "lost 2");
      kafka.send("fine", "bug 1", "bug 2", "bug 3", "{\"cur\":\"yen\"}", "charge");
      browser.signIn(kafka.shop.console());

      rehearse(browser, kafka.shop);
      reconcile(browser, kafka);
      reprocess(browser, kafka.shop);

      browser.open("Replays");
      browser.see("Rehearsal", "Reconciliation", "Reprocess", "Redrive");
      browser.look("replays");
      browser.assertNoErrors();
    }
  }

  private static void rehearse(Browser browser, Shop shop) throws Exception {
    browser.open("PermanentException");
    browser.see("prove it with a rehearsal");
    browser.look("cause-to-rehearse");
    shop.deployFix();
    browser.open("Dead letters");
    browser.see("In the order they were stored");
    browser.open("Rehearse");
    browser.see("Rehearse 5 dead letters?");
    browser.look("rehearse");
    browser.giveReason("release 4.2.1");
    browser.see("3 would succeed, 1 would fail, 1 inconclusive.", "3 rows inserted");
    browser.look("rehearsal");
    browser.open("Plan a redrive");
    browser.see("3 dead letters can be redriven");
    shop.redrive();
  }

  private static void reconcile(Browser browser, KafkaShop kafka) throws Exception {
    browser.open("Replays");
    browser.open("Reconcile");
    browser.see("No handler runs");
    browser.field("since").sendKeys("1h");
    browser.look("reconcile");
    browser.giveReason("after the failover");
    browser.see("2 of 8 records are missing.", kafka.topic + "/0@1");
    browser.look("reconciliation");
    browser.open("Reconcile again");
    browser.giveReason("restore them");
    browser.see("The repair stored 2 dead letters");
    browser.look("reconciliation-repaired");
  }

  private static void reprocess(Browser browser, Shop shop) throws Exception {
    browser.open("Replays");
    browser.open("Plan a reprocess");
    browser.see("wrong result");
    browser.look("plan-reprocess");
    browser.field("publish").sendKeys(Keys.SPACE);
    browser.enter("since", "1h");
    browser.see("Reprocess from about 8 records?", "is sent again");
    browser.look("confirm-reprocess");
    // Held back until its page is open, so that only live progress can show its end.
    shop.triage.as("test").pause("ledger", "not yet");
    browser.giveReason("the tax was wrong");
    browser.see("The reprocess waits until it is resumed");
    browser.look("reprocess-waiting");
    shop.triage.as("test").resume("ledger", "go on");
    browser.see("It has reached the present", "4 reprocessed");
    browser.look("reprocess");
  }
}
