package dev.backstop.cli.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.backstop.ConsumerBuilder;
import dev.backstop.Header;
import dev.backstop.cli.console.Visitor.Reply;
import dev.backstop.triage.Action;
import dev.backstop.triage.AuditEntry;
import dev.backstop.triage.DeadLetter;
import dev.backstop.triage.EditPreview;
import dev.backstop.triage.Filter;
import dev.backstop.triage.Operator;
import dev.backstop.triage.PayloadEditor;
import dev.backstop.triage.RedriveOptions;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What each role gets from a console under /backstop/, however its proxy is played. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class RolesSuite {
  static final String SECRET = "the-proxy:s-secret-0123";
  static final String HOME = "/backstop/";

  private static final Map<Role, String> GROUPS =
      Map.of(
          Role.VIEWER, "support", Role.PAYLOAD_READER, "Zahlungs prüfer", Role.OPERATOR, "on-call");

  /** Each stands in one place of the store that can hold part of a message. */
  private static final List<String> CARDS =
      Stream.of(
              "reason",
              "header",
              "name",
              "trace",
              "history",
              "view",
              "objection",
              "result",
              "edit",
              "parked",
              "broker",
              "redriven")
          .map(place -> "card-4111-" + place)
          .toList();

  private static final Map<String, Role> LEAST_ROLE = new LinkedHashMap<>();

  static {
    need(Role.VIEWER, "GET", "/ /causes /causes/{cause} /find /metrics /audit /consumers");
    need(
        Role.VIEWER, "GET", "/dead-letters /dead-letters/{id} /parked /parked/causes /parked/{id}");
    need(Role.VIEWER, "GET", "/redrives /redrives/{id} /outbox /outbox/{id}");
    need(Role.VIEWER, "GET", "/replays /replays/{id}");
    need(
        Role.VIEWER,
        "GET",
        "/assets/base.css /assets/parts.css /assets/console.js /assets/icon.svg");
    need(
        Role.PAYLOAD_READER,
        "GET",
        "/dead-letters/{id}/payload /dead-letters/{id}/payload/{which}");
    need(Role.PAYLOAD_READER, "GET", "/parked/{id}/payload /parked/{id}/payload/{which}");
    for (String method : List.of("GET", "POST")) {
      need(Role.OPERATOR, method, "/dead-letters/{id}/edit /patch /redrive /pause /resume /erase");
      need(Role.OPERATOR, method, "/rehearse /reconcile /reprocess");
      need(
          Role.OPERATOR,
          method,
          "/mark-fixed /withdraw-fix /approve /lift-cap /discard /retry /give-up");
    }
    need(Role.OPERATOR, "POST", "/dead-letters/{id}/resolve /outbox/{id}");
    need(Role.OPERATOR, "POST", "/redrives/{id}/confirm /redrives/{id}/cancel");
    need(Role.OPERATOR, "POST", "/replays/{id}/confirm /replays/{id}/cancel");
  }

  Shop shop;
  Console console;
  private DeadLetter dead;
  private long parked;
  private long planned;

  private static void need(Role role, String method, String pages) {
    Stream.of(pages.split(" ")).forEach(page -> LEAST_ROLE.put(method + " " + page, role));
  }

  /** Someone whom the proxy has signed in, with their groups as it joins them. */
  abstract Visitor person(String name, String groups);

  static ProxySettings proxy() {
    return ProxySettings.of(
        SECRET,
        null,
        null,
        null,
        Map.of(
            Role.VIEWER, List.of(GROUPS.get(Role.VIEWER)),
            Role.PAYLOAD_READER, List.of(GROUPS.get(Role.PAYLOAD_READER)),
            Role.OPERATOR, List.of(GROUPS.get(Role.OPERATOR))));
  }

  @BeforeAll
  void fillTheStore() throws Exception {
    shop = new Shop(ConsumerBuilder::rehearsable);
    Operator setup = shop.triage.as("setup");
    shop.fail("account-1", "bug card-4111-redriven");
    setup.markFixed(Filter.all(), "it is not");
    shop.redrive();
    dead =
        shop.fail(
            "account-2", "bug card-4111-reason", Header.of("card-4111-name", "card-4111-header"));
    long charged = shop.failInDoubt("account-3", "charge");
    setup.resolveHappened(charged, "charge", "\"card-4111-result\"", "it is on the statement");
    shop.fail("account-4", "{\"cur\":\"yen\"}");
    try (EditPreview preview =
        shop.triage.previewEdit(
            Filter.all(),
            PayloadEditor.mergePatch("{\"card\":\"card-4111-edit\"}".getBytes(UTF_8)))) {
      setup.edit(preview, "it had none");
    }
    shop.fail("account-5", "bug to discard");
    shop.awaitEnd(setup.rehearse(Filter.all().id(dead.id()), 1, "is it?").orElseThrow().progress());
    parked = shop.park("account-6", "down card-4111-parked");
    shop.stopConsumer();
    planned = setup.plan(Filter.all(), RedriveOptions.defaults()).id().orElseThrow();
    shop.execute(
        """
        update backstop.message
        set stack_trace = 'card-4111-trace', readable_view = 'card-4111-view', risks = '{rule}',
            objection = 'card-4111-objection', history = jsonb_set(history, '{0,reason}', '"card-4111-history"')
        where key = 'account-2';
        insert into backstop.outbox
          (consumer_id, destination, inbox_hash, is_copy, message_id, key_digest, headers, set_aside_at, reason)
        values (1, 'kafka:receipts', gen_random_uuid(), false, gen_random_uuid(), 0, '', now(), 'card-4111-broker')""");
    console = shop.console(shop.triage, Shop.settings(0, HOME, proxy(), false));
  }

  @AfterAll
  void closeTheShop() {
    shop.close();
  }

  @Test
  void everyRouteIsInTheTable() {
    assertThat(console.routes()).containsExactlyInAnyOrderElementsOf(LEAST_ROLE.keySet());
  }

  @ParameterizedTest
  @EnumSource
  void eachRoleGetsExactlyItsPagesAndActions(Role role) throws Exception {
    // Her session outlives her place in the group, so only the role can refuse these posts.
    String csrf = csrf(person("ana", "on-call"));
    Visitor visitor = person("ana", "staff," + GROUPS.get(role));
    List<AuditEntry> before = changes();

    for (Map.Entry<String, Role> route : LEAST_ROLE.entrySet()) {
      Reply reply = request(visitor, route.getKey(), csrf);
      if (role.compareTo(route.getValue()) < 0) {
        assertThat(reply.status()).as(route.getKey()).isEqualTo(403);
        assertThat(reply.body()).contains("Your role does not allow this").doesNotContain("4111");
      } else if (route.getKey().startsWith("GET")) {
        assertThat(reply.status()).as(route.getKey()).isEqualTo(200);
      } else { // these forms are empty, so each gets as far as its own checks
        assertThat(reply.status()).as(route.getKey()).isIn(200, 303, 400);
      }
    }
    assertThat(changes()).isEqualTo(before);
  }

  @Test
  void aViewerFindsNothingOfAMessageWhereAPayloadReaderFindsAll() throws Exception {
    String viewed = crawl(Role.VIEWER);
    String read = crawl(Role.PAYLOAD_READER);

    assertThat(read).contains(CARDS).contains("name=\"where\"", "sha256");
    assertThat(viewed)
        .contains(
            "account-2",
            "PermanentException",
            "kafka:receipts",
            "Failed and skipped",
            "Why they would fail")
        .doesNotContain("card-4111", "name=\"where\"", "sha256");
    assertThat(viewed + read).doesNotContain("method=\"post\"");
  }

  @Test
  void anOperatorsLinksAndFormsAllStayUnderThePath() throws Exception {
    assertThat(crawl(Role.OPERATOR))
        .contains("method=\"post\" action=\"/backstop/discard")
        .doesNotContain("name=\"operator\"");
  }

  @Test
  void aViewerCannotProbePayloadsWithASearch() throws Exception {
    String cause = shop.triage.list(Filter.all().key("account-4"), 0, 1).items().get(0).cause();
    for (String page :
        List.of("causes", "causes/" + cause, "dead-letters", "parked", "parked/causes")) {
      String search = HOME + page + "?where=&where=cur%3Dyen";
      assertThat(as(Role.PAYLOAD_READER).get(search).status()).as(page).isEqualTo(200);
      Reply reply = as(Role.VIEWER).get(search);
      assertThat(reply.status()).as(page).isEqualTo(403);
      assertThat(reply.body())
          .contains("needs the role payload reader")
          .doesNotContain("account-4");
    }
  }

  @Test
  void eachSearchInPayloadsIsRecordedOnceWithoutItsValue() throws Exception {
    Visitor reader = person("sam", GROUPS.get(Role.PAYLOAD_READER));
    for (String page :
        List.of(
            "dead-letters?where=",
            "causes?where=card%3Dcard-4111-guess",
            "causes?where=card%3Dcard-4111-guess",
            "parked?where=card%3Dcard-4111-other&consumer=ledger")) {
      assertThat(reader.get(HOME + page).status()).as(page).isEqualTo(200);
    }
    assertThat(person("sam", "support").get(HOME + "parked?where=cur%3Dyen").status())
        .isEqualTo(403);

    assertThat(audit())
        .filteredOn(entry -> entry.operator().equals("sam"))
        .extracting(entry -> entry.action().label() + " " + entry.detail())
        .satisfiesExactly(
            last -> assertThat(last).startsWith("search consumer=ledger where:card"),
            first -> assertThat(first).startsWith("search where:card"));
    assertThat(audit().toString()).doesNotContain("card-4111");
  }

  @Test
  void identityHeadersWithoutTheSecretGetNothing() throws Exception {
    String csrf = csrf(person("ana", "on-call"));
    Visitor claimant =
        Visitor.stranger(console)
            .with("X-Forwarded-User", "ana")
            .with("X-Forwarded-Groups", "on-call");
    List<AuditEntry> before = audit();

    for (Visitor visitor :
        List.of(
            claimant,
            claimant.with(ProxySignIn.SECRET_HEADER, SECRET + "x"),
            claimant.with(ProxySignIn.SECRET_HEADER, Shop.METRICS_TOKEN),
            claimant.with("Authorization", "Bearer " + SECRET))) {
      for (String route : LEAST_ROLE.keySet()) {
        Reply reply = request(visitor, route, csrf);
        assertThat(reply.status()).as(route).isEqualTo(403);
        assertThat(reply.body())
            .startsWith("This console answers only to its proxy")
            .hasLineCount(1);
      }
    }
    assertThat(audit()).isEqualTo(before);
  }

  @Test
  void someoneInNoMappedGroupGetsNothing() throws Exception {
    for (String groups : List.of("", "staff,On-Call,on-call-2,Zahlungs")) {
      for (String route : LEAST_ROLE.keySet()) {
        Reply reply = request(person("Zoë", groups), route, "");
        assertThat(reply.status()).as(route).isEqualTo(403);
        assertThat(reply.body()).startsWith("You have no role").contains("as Zoë").hasLineCount(1);
      }
    }
  }

  @Test
  void theMetricsTokenOpensNothingElse() throws Exception {
    Visitor scraper =
        Visitor.stranger(console).with("Authorization", "Bearer " + Shop.METRICS_TOKEN);
    for (String route : LEAST_ROLE.keySet()) {
      assertThat(request(scraper, route, "").status())
          .as(route)
          .isEqualTo(route.equals("GET /metrics") ? 200 : 403);
    }
    assertThat(scraper.get(HOME + "metrics").body()).contains("backstop_dead_letters{");
  }

  @Test
  void aChangeNeedsThePersonsOwnFormAndIsRecordedUnderTheProxysName() throws Exception {
    Visitor operator = person("李 Zoë", "support, on-call");
    Reply form = operator.get(HOME + "discard?key=account-5");
    List<AuditEntry> before = changes();

    assertThat(
            List.of(
                operator.submit(form, "reason", "tidying", "csrf", ""),
                person("ana", "on-call").submit(form, "reason", "tidying"),
                operator.with("Origin", "http://127.0.0.1:1").submit(form, "reason", "tidying"),
                operator.with("Sec-Fetch-Site", "same-site").submit(form, "reason", "tidying")))
        .extracting(Reply::status)
        .containsOnly(403);
    assertThat(changes()).isEqualTo(before);

    Reply done =
        operator
            .with("Origin", operator.origin())
            .submit(form, "reason", "tidying", "operator", "someone else");

    assertThat(done.headers())
        .containsEntry("location", HOME + "dead-letters")
        .doesNotContainKey("set-cookie");
    assertThat(operator.follow(done).body()).contains("Discarded 1 dead letter");
    assertThat(audit().get(0))
        .extracting(AuditEntry::action, AuditEntry::operator)
        .containsExactly(Action.DISCARD, "李 Zoë");
  }

  @Test
  void eachViewingIsRecordedWithNothingOfTheMessage() throws Exception {
    Visitor operator = person("kim@example.com", "on-call");
    for (String page : List.of("dead-letters/" + dead.id(), "parked/" + parked)) {
      operator.get(HOME + page);
      operator.get(HOME + page + "/payload");
      operator.get(HOME + page + "/payload/original");
    }
    operator.get(HOME + "dead-letters/" + dead.id() + "/edit");
    assertThat(
            operator
                .submit(operator.get(HOME + "patch"), "patch", "{\"cur\":\"card-4111\"}")
                .body())
        .contains("yen");
    long json = shop.triage.list(Filter.all().key("account-4"), 0, 1).items().get(0).id();

    assertThat(audit())
        .filteredOn(entry -> entry.operator().equals("kim@example.com"))
        .allMatch(entry -> entry.action() == Action.VIEW && entry.count() == 1)
        .extracting(entry -> entry.detail() + " " + entry.reason())
        .containsExactly(
            "ids=[" + json + "] previewed for a patch in the console",
            "ids=[" + dead.id() + "] opened for editing in the console",
            "ids=[" + parked + "] downloaded from the console",
            "ids=[" + parked + "] shown in the console",
            "ids=[" + dead.id() + "] downloaded from the console",
            "ids=[" + dead.id() + "] shown in the console");
    assertThat(shop.triage.auditOf(parked))
        .extracting(AuditEntry::operator)
        .contains("kim@example.com");
    assertThat(audit().toString()).doesNotContain("card-4111", "account-");
  }

  private Visitor as(Role role) {
    return person("ana", GROUPS.get(role));
  }

  private String crawl(Role role) throws IOException {
    return String.join(
        "\n",
        Crawl.from(
                as(role),
                HOME,
                "find?q=account-2",
                "find?unused&q=account-6",
                "redrives/" + planned,
                "dead-letters/" + parked,
                "parked/" + dead.id())
            .values());
  }

  private Reply request(Visitor visitor, String route, String csrf) throws IOException {
    String page = route.substring(route.indexOf('/') + 1);
    long id =
        page.startsWith("parked")
            ? parked
            : page.startsWith("dead")
                ? dead.id()
                : page.matches("(redrives|replays).*") ? planned : 1;
    String address =
        HOME
            + page.replace("{id}", "" + id)
                .replace("{cause}", dead.cause())
                .replace("{which}", "original")
            + "?consumer=ledger&accept=rule";
    return route.startsWith("GET") ? visitor.get(address) : visitor.post(address, "csrf", csrf);
  }

  private static String csrf(Visitor operator) throws IOException {
    return operator.get(HOME + "discard").find("name=\"csrf\" value=\"(\\w+)\"");
  }

  private List<AuditEntry> audit() {
    return shop.triage.audit(null, 0, 1000).items();
  }

  private List<AuditEntry> changes() {
    return audit().stream().filter(entry -> entry.action() != Action.VIEW).toList();
  }
}
