package dev.backstop.triage;

/**
 * The result of an import.
 *
 * @param stored how many became dead letters
 * @param duplicates how many were skipped, being already stored, processed or erased
 */
public record Imported(long stored, long duplicates) {}
