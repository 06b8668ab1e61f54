package dev.backstop.benchmarks.bench.contender.jpa;

import org.springframework.data.jpa.repository.JpaRepository;

interface LedgerEntries extends JpaRepository<LedgerEntry, Long> {}
