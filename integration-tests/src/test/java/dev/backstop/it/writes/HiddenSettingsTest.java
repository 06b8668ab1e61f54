package dev.backstop.it.writes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.backstop.postgres.PostgresStore;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Settings that a message changes where its own SQL does not show it. */
class HiddenSettingsTest {
  private static final String SCHEMA =
      """
      create table seen (id text, actor text, tx xid8 default pg_current_xact_id());
      create table login (actor text);
      create table command (text text);
      insert into command values ('set local app.actor = ann'), ('set app.actor = ann');
      """;
  private static final String LOOK =
      "insert into seen values (?, coalesce(current_setting('app.actor', true), ''))";
  private static final String RULE =
      "create rule r as on insert to login do also select set_config('app.actor', new.actor, true)";

  @ParameterizedTest
  @ValueSource(
      strings = {
        "set local \"app\" . \"actor\" to 'ann'",
        "declare c text := 'set local'; begin execute c || ' app.actor = ann'; end",
        "execute (select text from command where text like '%local%')",
        "execute (select text from command where text not like '%local%')",
        "execute format('select %s_config(%L, %L, true)', 'set', 'app.actor', 'ann')"
      })
  void whatAFunctionSetsEndsWithItsMessage(String code) throws Exception {
    try (WriteRig rig = new WriteRig(SCHEMA + trigger(code))) {
      assertEachKeepsItsOwn(start(rig));
    }
  }

  @Test
  void whatARuleSetsEndsWithItsMessageEvenIfTheRuleIsNew() throws Exception {
    try (WriteRig rig = new WriteRig(SCHEMA)) {
      start(rig).deliver("look");
      rig.execute(RULE);

      assertEachKeepsItsOwn(rig);
    }
  }

  @Test
  void whatABlockOfDynamicSqlSetsOnTheConnectionEndsWithItsMessage() {
    try (WriteRig rig = new WriteRig(SCHEMA)) {
      rig.store(PostgresStore.builder().url(rig.storeUrl()).poolSize(3));
      rig.start(
          (message, ctx) -> {
            ctx.writeOnCommit(LOOK, "look");
            WriteRig.query(
                ctx.connection(),
                "do $$ begin execute (select text from command where text !~ 'local'); end $$");
          });
      rig.deliver(WriteRig.numbers(6));

      assertThat(rig.query("select actor from seen")).hasSize(6).containsOnly("");
    }
  }

  @Test
  void theWordExecuteInACommentOrATextLeavesMessagesInTheirGroup() throws Exception {
    String code = "/* then execute it */ raise notice 'begin execute x'";
    try (WriteRig rig = new WriteRig(SCHEMA + trigger(code))) {
      start(rig).deliverAsOneGroup(List.of("log in", "look", "log in"));

      assertThat(rig.query("select distinct tx::text from seen")).hasSize(1);
    }
  }

  private static String trigger(String code) {
    return """
        create function f() returns trigger language plpgsql as $$ begin %s; return null; end $$;
        create trigger f after insert on login for each row execute function f()"""
        .formatted(code);
  }

  private static WriteRig start(WriteRig rig) {
    return rig.start(
        (message, ctx) -> {
          if (message.payload().equals("log in")) {
            ctx.writeOnCommit("insert into login values ('ann')");
          }
          ctx.writeOnCommit(LOOK, message.payload());
        });
  }

  private static void assertEachKeepsItsOwn(WriteRig rig) throws InterruptedException {
    rig.deliverAsOneGroup(List.of("log in", "look", "log in", "look"));
    rig.deliver("look", "look");

    assertThat(rig.query("select distinct id || ': ' || actor from seen"))
        .containsExactlyInAnyOrder("log in: ann", "look: ");
  }
}
