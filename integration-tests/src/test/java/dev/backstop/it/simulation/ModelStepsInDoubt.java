package dev.backstop.it.simulation;

import dev.backstop.spi.Journal;
import dev.backstop.spi.Registration;
import dev.backstop.spi.StepsInDoubt;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The model's steps in doubt. Each is due whenever it is asked for. */
record ModelStepsInDoubt(ModelStore store, Registration instance) implements StepsInDoubt {
  @Override
  public List<Step> take(Set<String> names) {
    Map<ModelJournal.Entry, Step> due = new LinkedHashMap<>();
    for (ModelStore.ModelMessage letter : store.messages.values()) {
      store
          .stepsOf(letter)
          .filter(
              entry ->
                  letter.dead
                      && !entry.happened
                      && entry.deadline <= store.now
                      && names.contains(entry.name))
          .forEach(
              entry ->
                  due.putIfAbsent(
                      entry,
                      new Step(
                          new ModelLeases(store, instance).asRedriven(letter),
                          new Journal.Intent(entry.inboxHash, entry.name, entry.nonce))));
    }
    return List.copyOf(due.values());
  }

  @Override
  public boolean record(Step step, byte[] result) {
    Optional<ModelJournal.Entry> open =
        store.steps.stream()
            .filter(entry -> entry.nonce.equals(step.intent().nonce()) && !entry.happened)
            .findAny();
    open.ifPresent(entry -> entry.happened = true);
    return open.isPresent();
  }
}
