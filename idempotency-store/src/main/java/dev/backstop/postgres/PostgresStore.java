package dev.backstop.postgres;

import static java.util.Objects.requireNonNull;

import com.zaxxer.hikari.HikariDataSource;
import dev.backstop.BackstopException;
import dev.backstop.Credentials;
import dev.backstop.postgres.internal.PostgresConsumerStore;
import dev.backstop.postgres.internal.database.Database;
import dev.backstop.postgres.internal.database.DatabaseUrl;
import dev.backstop.postgres.internal.database.DistributionScripts;
import dev.backstop.postgres.internal.database.MigrationScripts;
import dev.backstop.postgres.internal.database.Migrator;
import dev.backstop.postgres.internal.database.Pools;
import dev.backstop.postgres.internal.outbox.PostgresOutsideOutbox;
import dev.backstop.postgres.internal.triage.PostgresEncryption;
import dev.backstop.postgres.internal.triage.PostgresTriage;
import dev.backstop.postgres.internal.upkeep.ServerWatch;
import dev.backstop.spi.ConsumerStore;
import dev.backstop.spi.Internal;
import dev.backstop.spi.OutsideOutboxStore;
import dev.backstop.spi.Registration;
import dev.backstop.spi.Store;
import dev.backstop.triage.Triage;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Keeps consumers' inbox, parked messages and dead letters in the database that their handlers
 * write to. Thread-safe; several consumers and outboxes may share one. Close it after them.
 */
public final class PostgresStore implements Store, AutoCloseable {
  private final Database database;
  private final ServerWatch serverWatch;
  private final Triage triage;
  private final @Nullable HikariDataSource ownPool;

  private PostgresStore(Database database, @Nullable HikariDataSource ownPool) {
    this.database = database;
    this.serverWatch = new ServerWatch(database);
    this.triage = new PostgresTriage(database);
    this.ownPool = ownPool;
  }

  /**
   * Opens a store with a pool of its own, and applies migrations.
   *
   * @param url a {@code postgres://} URL, or a JDBC URL whose driver is on the class path
   * @throws BackstopException if the database cannot be reached, or its schema is newer than this
   *     code
   */
  public static PostgresStore open(String url) {
    return builder().url(url).build();
  }

  /**
   * Opens a store on the application's pool, which it never closes, and applies migrations.
   *
   * @throws BackstopException if the database cannot be reached, or its schema is newer than this
   *     code
   */
  public static PostgresStore open(DataSource dataSource) {
    return builder().dataSource(dataSource).build();
  }

  /** Starts to describe a store. Give it either a URL or a data source. */
  public static Builder builder() {
    return new Builder();
  }

  @Override
  public ConsumerStore register(Registration registration) {
    ConsumerStore store = PostgresConsumerStore.register(database, serverWatch, registration);
    // Afterwards, when it is settled who has the name if both start for the first time at once.
    PostgresOutsideOutbox.refuseAsConsumer(database, registration.consumer());
    return store;
  }

  @Override
  @Internal
  public OutsideOutboxStore registerOutbox(OutsideOutboxStore.Member member) {
    return PostgresOutsideOutbox.register(database, member);
  }

  @Override
  public Triage triage() {
    return triage;
  }

  /** Encrypts or decrypts what is stored already, under this name in the audit trail. */
  public StoredEncryption encryptionAs(String operator) {
    return new PostgresEncryption(database, operator);
  }

  @Override
  @Internal
  public Optional<DataSource> dataSource() {
    return Optional.of(database.dataSource());
  }

  @Override
  public void close() {
    database.close();
    if (ownPool != null) {
      ownPool.close();
    }
  }

  /** The settings of a {@link PostgresStore}. */
  public static final class Builder {
    private static final Pattern SCHEMA = Pattern.compile("[a-z_][a-z0-9_]{0,62}");
    private static final int DEFAULT_POOL_SIZE = 16;
    private static final int MIN_POOL_SIZE = 3;

    private @Nullable String url;
    private @Nullable String user;
    private @Nullable String password;
    private @Nullable Supplier<Credentials> credentials;
    private @Nullable DataSource dataSource;
    private @Nullable Integer poolSize;
    private @Nullable PayloadCipher cipher;
    private @Nullable Duration connectionTimeout;
    private String schema = "backstop";
    private Migrations migrations = Migrations.APPLY;

    private Builder() {}

    /** A JDBC URL or a {@code postgres://} URL, for a pool of the store's own. */
    public Builder url(String url) {
      this.url = url;
      return this;
    }

    /** The role to connect as, unless the URL names one. */
    public Builder user(String user) {
      this.user = user;
      return this;
    }

    /** The role's password, unless the URL has one. */
    public Builder password(String password) {
      this.password = password;
      return this;
    }

    /**
     * Credentials that rotate, in place of {@link #password}. The supplier is asked for each new
     * connection of the store's own pool. If it names a user, it is also asked every 5 s, and the
     * pool's connections are replaced when the user changes.
     *
     * @see Credentials#fromFile(java.nio.file.Path)
     */
    public Builder credentials(Supplier<Credentials> credentials) {
      this.credentials = requireNonNull(credentials, "credentials");
      return this;
    }

    /** The application's pool, in place of a URL. It needs a timeout on getting a connection. */
    public Builder dataSource(DataSource dataSource) {
      this.dataSource = dataSource;
      return this;
    }

    /**
     * The most connections: 16 by default, or the size of a HikariCP data source. A quarter of
     * them, and at least 2, are kept from handlers so that commits and leases never starve.
     */
    public Builder poolSize(int poolSize) {
      if (poolSize < MIN_POOL_SIZE) {
        throw new IllegalArgumentException(
            "poolSize (%d) must be at least %d, since 2 connections are kept from handlers"
                .formatted(poolSize, MIN_POOL_SIZE));
      }
      this.poolSize = poolSize;
      return this;
    }

    /** How long the store's own pool waits for a connection. Default 5 s. */
    public Builder connectionTimeout(Duration connectionTimeout) {
      if (connectionTimeout.toMillis() < 250) {
        throw new IllegalArgumentException(
            "connectionTimeout (%s) must be at least 250 ms".formatted(connectionTimeout));
      }
      this.connectionTimeout = connectionTimeout;
      return this;
    }

    /**
     * Encrypts what the store keeps of messages. A consumer begins to encrypt when all its live
     * instances have a cipher, and from then on none can start without the key. What was stored in
     * clear still opens.
     *
     * @see TinkCipher
     */
    public Builder cipher(PayloadCipher cipher) {
      this.cipher = requireNonNull(cipher, "cipher");
      return this;
    }

    /** The schema that holds Backstop's tables. Default {@code backstop}. */
    public Builder schema(String schema) {
      if (!SCHEMA.matcher(schema).matches()) {
        throw new IllegalArgumentException(
            "schema must be 1 to 63 lower-case letters, digits or underscores, and not start with a digit");
      }
      this.schema = schema;
      return this;
    }

    /** What to do about an older schema. Default {@link Migrations#APPLY}. */
    public Builder migrations(Migrations migrations) {
      this.migrations = migrations;
      return this;
    }

    /**
     * Connects, and applies or validates migrations.
     *
     * @throws BackstopException if the database cannot be reached, or its schema does not fit
     */
    public PostgresStore build() {
      PostgresStore store = connect();
      try {
        new Migrator(store.database).run(migrations);
        return store;
      } catch (RuntimeException e) {
        store.close();
        throw e;
      }
    }

    /**
     * Connects, and gives the schema's version without changing it: 0 if it has no tables.
     *
     * @throws BackstopException if the database cannot be reached, or its schema is newer than this
     *     code
     */
    public int schemaVersion() {
      try (PostgresStore store = connect()) {
        return new Migrator(store.database).foundVersion();
      }
    }

    /**
     * The SQL that brings the schema up to date, in one transaction that fails unless it finds this
     * {@link #schemaVersion()}. Does not connect.
     */
    public String migrationSql(int fromVersion) {
      return MigrationScripts.asOneScript(schema, fromVersion);
    }

    /**
     * Connects to the coordinator of a Citus cluster, brings the schema up to date, and spreads the
     * inbox over the workers, all in one transaction. That lasts until every row has been copied.
     * Stores that are opened afterwards need no setting for it.
     *
     * @return false if the inbox was distributed already
     * @throws BackstopException if the store must not be distributed, as while an instance uses it
     */
    public boolean distribute() {
      try (PostgresStore store = connect()) {
        return new Migrator(store.database).distribute();
      }
    }

    /** Like {@link #migrationSql}, for what {@link #distribute()} does. */
    public String distributionSql(int fromVersion) {
      return DistributionScripts.asOneScript(schema, fromVersion);
    }

    private PostgresStore connect() {
      if (credentials != null && (password != null || dataSource != null)) {
        throw new IllegalArgumentException(
            password != null
                ? "password and credentials are both set; keep one"
                : "a dataSource signs in by itself; rotate its credentials there, or give the store a url in its place");
      }
      if (dataSource != null) {
        if (url != null || user != null || password != null || connectionTimeout != null) {
          throw new IllegalArgumentException(
              "a dataSource has its own url, user, password and connectionTimeout; set those on it, or drop the dataSource");
        }
        int size = poolSize != null ? poolSize : Pools.sizeOf(dataSource).orElse(DEFAULT_POOL_SIZE);
        return new PostgresStore(new Database(dataSource, schema, size, false, cipher), null);
      }
      if (url == null) {
        throw new IllegalArgumentException("the store needs a url or a dataSource");
      }
      int size = poolSize != null ? poolSize : DEFAULT_POOL_SIZE;
      Duration timeout = connectionTimeout != null ? connectionTimeout : Duration.ofSeconds(5);
      HikariDataSource pool =
          credentials == null
              ? Pools.open(DatabaseUrl.parse(url), user, password, size, timeout)
              : Pools.openRotating(DatabaseUrl.parse(url), user, credentials, size, timeout);
      return new PostgresStore(new Database(pool, schema, size, true, cipher), pool);
    }
  }
}
