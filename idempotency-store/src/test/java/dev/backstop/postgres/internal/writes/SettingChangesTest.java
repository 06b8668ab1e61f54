package dev.backstop.postgres.internal.writes;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SettingChangesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          SET Search_Path TO a                                   | search_path | true
          /* why */ set session app.user = 'a'                   | app.user    | true
          select 1; reset work_mem                               | work_mem    | true
          set local time zone 'UTC'                              | timezone    | false
          set local role reader                                  | role        | true
          if a then set local app.user = 1; end if               | app.user    | false
          execute format('set search_path to %I', a)             | search_path | true
          select set_config('app.user', f(a, true), false)       | app.user    | true
          select set_config('app.user', f(a, false), TRUE)       | app.user    | false
          execute 'select set_config(''app.user'', $1, $2)'      | app.user    | true
          SELECT set_config('app.user'::text, a, true) AS result | app.user    | false
          """)
  void findsTheNameAndWhetherItLasts(String sql, String name, boolean lasting) {
    assertThat(SettingChanges.in(sql))
        .isEqualTo(
            new SettingChanges(Set.of(name), lasting ? Set.of(name) : Set.of(), false, false));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      textBlock =
          """
          select set_config(?, ?, true)                       ; false
          select set_config('app.' || name, 'a', false)       ; true
          execute format('set local %I = 1', name)            ; false
          execute 'set app.' || name || ' = 1'                ; true
          update pg_settings set setting = '1' where name = ? ; true
          """)
  void noticesAComputedName(String sql, boolean lasting) {
    SettingChanges changes = SettingChanges.in(sql);

    assertThat(changes.computed()).isTrue();
    assertThat(changes.computedLasting()).isEqualTo(lasting);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "update account\nset role = ?",
        "insert into t values (1) on conflict (id) do update set n = 2",
        "execute 'update ' || t || ' set ' || c || ' = 1'",
        "set constraints all deferred",
        "select current_setting('app.user') offset 1"
      })
  void ordinarySqlChangesNone(String sql) {
    assertThat(SettingChanges.in(sql))
        .isEqualTo(new SettingChanges(Set.of(), Set.of(), false, false));
  }
}
