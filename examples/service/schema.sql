create table ledger (
  id       text primary key,
  cents    bigint not null,
  currency text not null constraint known_currency check (currency in ('EUR', 'USD'))
);
