package dev.backstop.cli.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.backstop.cli.console.Visitor.Reply;
import dev.backstop.triage.DeadLetter;
import dev.backstop.triage.Details;
import dev.backstop.triage.Filter;
import dev.backstop.triage.Operator;
import dev.backstop.triage.Risk;
import dev.backstop.triage.Verdict;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A form changes exactly what it showed, or nothing. */
class StaleFormsTest {
  private Shop shop;
  private Visitor visitor;
  private Operator colleague;

  @BeforeEach
  void start() throws Exception {
    shop = new Shop();
    visitor = Visitor.of(shop.console());
    colleague = shop.triage.as("colleague");
  }

  @AfterEach
  void stop() {
    shop.close();
  }

  @Test
  void aDiscardIsRefusedOnceMoreMatchAndItsFormReturnsWithTheNewCount() throws Exception {
    colleague.markFixed(Filter.all().id(shop.fail("account-1", "bug").id()), "one");
    shop.fail("account-2", "bug");
    shop.fail("account-3", "bug");
    Reply form = visitor.get("/discard?verdict=safe");
    assertThat(form.body()).contains("Discard 1 dead letter?");
    colleague.markFixed(Filter.all(), "the rest");

    Reply refused = visitor.submit(form, "reason", "test data");

    assertThat(shop.triage.tally(Filter.all()).verdicts().total()).isEqualTo(3);
    assertThat(refused.status()).isEqualTo(409);
    assertThat(refused.body()).contains("Nothing was changed", "Discard 3 dead letters?");
    assertThat(visitor.follow(visitor.submit(refused)).body()).contains("Discarded 3");
    assertThat(shop.triage.audit(null, 0, 1).items().get(0).reason()).isEqualTo("test data");
  }

  @Test
  void aFormOffersWhatItsWholeAddressSaysOrNothing() throws Exception {
    long first = shop.fail("account-1", "bug").id();
    long second = shop.fail("account-2", "bug").id();

    assertThat(visitor.get("/discard?id=" + first + "&id=" + second).body())
        .contains("Discard 2 dead letters?");
    assertThat(visitor.get("/discard?key=account-1&key=account-2").status()).isEqualTo(400);
    Reply mistyped = visitor.get("/discard?consumer=ledger&wher=n%3D1");
    assertThat(mistyped.status()).isEqualTo(400);
    assertThat(mistyped.body()).contains("wher");
  }

  @Test
  void anErasureSaysSoIfAMessageThatItShowedIsNoLongerThere() throws Exception {
    shop.park("kim", "down");
    Reply form = visitor.get("/erase?key=kim");
    assertThat(form.body()).contains("may run first");
    colleague.eraseParked(Filter.all(), "first");

    assertThat(visitor.follow(visitor.submit(form, "reason", "request 7")).body())
        .contains("The erasure is incomplete", "1 of the 1");
  }

  @Test
  void aDiscardIsRefusedIfAnotherHasTakenThePlaceOfTheOneShown() throws Exception {
    long shown = shop.fail("account-1", "bug").id();
    long other = shop.fail("account-2", "bug").id();
    colleague.markFixed(Filter.all().id(shown), "one");
    Reply form = visitor.get("/discard?verdict=safe");
    colleague.discard(Filter.all().id(shown), "first");
    colleague.markFixed(Filter.all().id(other), "the other");

    assertThat(visitor.submit(form, "reason", "test data").status()).isEqualTo(409);
    assertThat(shop.triage.show(other).deadLetter().verdict()).isEqualTo(Verdict.SAFE);
  }

  @Test
  void overtakingSinceTheFormWasShownStopsAnApprovalButNotAFix() throws Exception {
    shop.failAndOvertake("account-1", "bug");
    shop.fail("account-2", "bug");
    Reply fix = visitor.get("/mark-fixed");
    Reply approval = visitor.get("/approve?accept=overtaken");
    DeadLetter later = shop.overtake(shop.triage.list(Filter.all(), 0, 2).items().get(1));

    assertThat(visitor.submit(approval, "reason", "they commute").status()).isEqualTo(409);
    assertThat(shop.triage.show(later.id()).deadLetter().risks()).containsExactly(Risk.OVERTAKEN);
    assertThat(visitor.follow(visitor.submit(fix, "reason", "deployed")).body())
        .contains("Marked 2 dead letters fixed.");
  }

  @Test
  void anOldAnswerDoesNotClearANewerCharge() throws Exception {
    long id = shop.failInDoubt("account-1", "charge");
    Reply one = visitor.get("/dead-letters/" + id);
    Reply other = visitor.get("/dead-letters/" + id);
    visitor.follow(visitor.submit(one, "outcome", "not-happened", "reason", "not at the PSP"));
    shop.redrive();
    shop.endCalls();

    Reply refused = visitor.submit(other, "outcome", "not-happened", "reason", "not at the PSP");

    assertThat(shop.triage.show(id).steps())
        .extracting(Details.Step::inDoubt)
        .containsExactly(true);
    assertThat(refused.status()).isEqualTo(409);
    assertThat(refused.body()).contains("Nothing was changed").doesNotContain("checked");
  }

  @Test
  void aSecondResultDoesNotReplaceTheFirstUnseen() throws Exception {
    long id = shop.failInDoubt("account-1", "charge");
    Reply one = visitor.get("/dead-letters/" + id);
    Reply other = visitor.get("/dead-letters/" + id);
    visitor.follow(visitor.submit(one, "outcome", "happened", "result", "1", "reason", "seen"));

    Reply refused = visitor.submit(other, "outcome", "happened", "result", "2", "reason", "seen");

    assertThat(shop.triage.show(id).steps().get(0).resultJson()).isEqualTo("1");
    assertThat(refused.status()).isEqualTo(409);
  }

  @Test
  void aResultThatTheHandlerCannotReadIsCorrectedOnThePage() throws Exception {
    long id = shop.failInDoubt("account-1", "receipt");
    Reply page = visitor.get("/dead-letters/" + id);
    Reply refused =
        visitor.submit(
            page, "outcome", "happened", "result", "{oops", "reason", "on the statement");
    assertThat(refused.status()).isEqualTo(400);
    assertThat(refused.body()).contains("one JSON value", "{oops", "value=\"on the statement\"");

    for (String wrong : new String[] {"", "{\"receipt\":81}"}) {
      visitor.follow(visitor.submit(page, "outcome", "happened", "result", wrong, "reason", "x"));
      assertThat(shop.redrive().failed()).isEqualTo(1);
      page = visitor.get("/dead-letters/" + id);
      assertThat(page.body()).contains("Correct the result").doesNotContain("/mark-fixed");
    }
    visitor.follow(visitor.submit(page, "outcome", "happened", "result", "81", "reason", "typo"));

    assertThat(shop.redrive().processed()).isEqualTo(1);
    assertThat(shop.ledger()).containsExactly("receipt 81");
  }
}
