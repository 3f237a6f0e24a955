package io.tapline.format.shape;

import io.tapline.config.InputSettings;
import io.tapline.format.Advice;
import io.tapline.format.time.TimeParser;
import io.tapline.format.tree.RecordTree;

/** One tree, and what finds each part of a sample in it. All shapes share them. */
record Fields(
    RecordTree tree,
    Scope scope,
    NameFields names,
    TimeFields times,
    ValueFields readings,
    KeptFields kept,
    MixWatch mix) {

  static Fields of(
      RecordTree tree, InputSettings settings, TimeParser.Numbers numbers, Advice advice) {
    Scope scope = new Scope(tree);
    return new Fields(
        tree,
        scope,
        new NameFields(tree, scope, settings.channel()),
        new TimeFields(tree, scope, settings, numbers, advice),
        new ValueFields(tree, scope, settings, advice),
        new KeptFields(tree, scope, settings.kept(), advice),
        new MixWatch(tree, scope, advice, !settings.channel().isNone()));
  }
}
