package dev.backstop.it.writes;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** However a statement reaches code that catches lock errors, that code has no limit to swallow. */
class HiddenCatchTest {
  private static final String SCHEMA =
      """
      create table seen (lock_timeout text);
      create function note() returns int language plpgsql as $$ begin
        insert into seen values (current_setting('lock_timeout'));
        return 1;
      exception when %s then
        return 0;
      end $$;
      create function noting() returns trigger language plpgsql as $$ begin
        perform note();
        return null;
      end $$;
      create table owner (id int primary key);
      create table whole (id int references owner on delete cascade) partition by list (id);
      create table part partition of whole default;
      insert into owner values (1);
      insert into whole values (1);
      create trigger noting after insert or delete on part for each row execute function noting();
      create view facade as select * from part;
      create table stamped (id int default note());
      create function dynamic() returns void language plpgsql as $$ begin
        execute format('insert into %%I values (1)', 'pa' || 'rt');
      end $$;
      """;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          others               | false | insert into whole values (1)
          others               | true  | insert into whole values (1)
          others               | false | delete from owner
          others               | false | insert into facade values (1)
          others               | false | insert into stamped default values
          others               | false | select dynamic()
          "lock_not_available" | false | select note()
          """)
  void itRunsWithTheSessionsLockTimeout(String condition, boolean onConnection, String sql) {
    try (WriteRig rig = new WriteRig(SCHEMA.formatted(condition))) {
      rig.start(
          (message, ctx) -> {
            if (onConnection) {
              WriteRig.query(ctx.connection(), sql + " returning 1");
            } else {
              ctx.writeOnCommit(sql);
            }
          });

      rig.deliver("one");

      assertThat(rig.query("select lock_timeout from seen")).containsExactly("0");
    }
  }

  @Test
  void anUnrelatedStatementKeepsBackstopsLimitUntilAnOperatorHidesTheCode() {
    try (WriteRig rig = new WriteRig(SCHEMA.formatted("others"))) {
      rig.start(
          (message, ctx) ->
              ctx.writeOnCommit("insert into seen values (current_setting('lock_timeout'))"));
      rig.deliver("one");
      assertThat(rig.query("select lock_timeout from seen")).singleElement().isNotEqualTo("0");

      rig.execute(
          """
          create function noted(a int) returns int language sql as 'select note()';
          create operator ### (rightarg = int, function = noted)""");
      rig.deliver("two");

      assertThat(rig.query("select lock_timeout from seen")).hasSize(2).containsOnlyOnce("0");
    }
  }
}
