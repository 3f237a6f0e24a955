package io.tapline;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("io.tapline");

  private record Layer(String name, List<String> libraries) {
    Layer(String name, String... libraries) {
      this(name, List.of(libraries));
    }

    String packages() {
      return "io.tapline." + name + "..";
    }
  }

  private static final String JACKSON = "com.fasterxml.jackson..";
  private static final String AVRO = "org.apache.avro..";
  private static final String FLINK = "org.apache.flink..";
  private static final String KAFKA = "org.apache.kafka..";
  private static final String LOG = "org.slf4j..";

  private static final List<Layer> LAYERS =
      List.of(
          new Layer("state"),
          new Layer("kernel", "jdk.incubator.vector..", "com.sun.management.."),
          new Layer("filter"),
          new Layer("episode"),
          new Layer("alarm"),
          new Layer("group"),
          new Layer("mse"),
          new Layer("range"),
          new Layer("season"),
          new Layer("forecast"),
          new Layer("learner"),
          new Layer("channel"),
          new Layer("order"),
          new Layer("config", "org.snakeyaml.."),
          new Layer("align"),
          new Layer(
              "format",
              JACKSON,
              "ch.randelshofer..",
              AVRO,
              "com.google.protobuf..",
              "org.eclipse.tahu.."),
          new Layer(
              "recording",
              "ch.randelshofer..",
              "de.siegmar..",
              AVRO,
              "org.apache.commons.io..",
              "javax.sound.sampled.."),
          new Layer("flink", FLINK, LOG),
          new Layer("kafka", FLINK, KAFKA, LOG),
          new Layer("job", FLINK),
          new Layer("page", JACKSON),
          new Layer("watch", JACKSON, KAFKA, "com.sun.net.httpserver.."),
          new Layer("lab", JACKSON, "de.siegmar..", "org.knowm..", "org.ejml.."),
          new Layer("local", FLINK, KAFKA, "kafka..", "scala..", LOG),
          new Layer("cli", JACKSON, FLINK, KAFKA, LOG, "picocli..", "org.jline..", "me.tongfei.."));

  @Test
  void aPackageUsesOnlyThoseAboveItAndItsOwnLibraries() {
    List<String> above = new ArrayList<>(List.of("", "java..", "org.jspecify.."));
    for (Layer layer : LAYERS) {
      above.add(layer.packages());
      List<String> allowed = new ArrayList<>(above);
      allowed.addAll(layer.libraries);
      classes()
          .that()
          .resideInAPackage(layer.packages())
          .should()
          .onlyDependOnClassesThat()
          .resideInAnyPackage(allowed.toArray(String[]::new))
          .check(CLASSES);
    }
  }

  @Test
  void everyClassHasALayerAndNoPackagesFormACycle() {
    classes()
        .should()
        .resideInAnyPackage(LAYERS.stream().map(Layer::packages).toArray(String[]::new))
        .check(CLASSES);
    slices().matching("io.tapline.(**)").should().beFreeOfCycles().check(CLASSES);
  }

  @Test
  void theJobReadsNoFiles() {
    noClasses()
        .that()
        .resideInAnyPackage("io.tapline.flink..", "io.tapline.kafka..", "io.tapline.job..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("io.tapline.recording..")
        .check(CLASSES);
  }

  @Test
  void noFileNameIsUsedTwiceAndNoFolderIsCrowded() throws IOException {
    List<Path> files;
    try (Stream<Path> all = Files.walk(Path.of("src"))) {
      files = all.filter(file -> file.toString().matches(".*(?<!package-info)\\.java")).toList();
    }
    assertThat(files).map(Path::getFileName).doesNotHaveDuplicates();
    assertThat(
            files.stream().collect(Collectors.groupingBy(Path::getParent, Collectors.counting())))
        .allSatisfy((folder, count) -> assertThat(count).as("%s", folder).isLessThanOrEqualTo(22));
  }

  @Test
  void theApiNeedsNoOptionalLibrary() {
    noClasses()
        .that()
        .resideInAPackage("io.tapline.flink..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("io.tapline.format..")
        .check(CLASSES);
  }
}
