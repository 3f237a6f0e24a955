# From the repository's root: docker build -f deploy/Dockerfile -t tapline:0.2.0 .

FROM eclipse-temurin:25-jdk-noble AS build
WORKDIR /source
COPY . .
RUN --mount=type=cache,target=/root/.m2 \
    ./mvnw --batch-mode -Dquick -Dmaven.test.skip -Drelease.formats=dir package

# The tapline command.
FROM eclipse-temurin:25-jre-noble AS cli
COPY --from=build /source/target/tapline/tapline /opt/tapline
RUN install -d -o 9999 -g 9999 /data
USER 9999:9999
WORKDIR /data
ENTRYPOINT ["/opt/tapline/tapline"]

# Flink with the job, for both the JobManager and the TaskManagers.
FROM flink:2.3.0-java21 AS job
USER root
# Flink's images stop at Java 21.
RUN rm -r "$JAVA_HOME"
COPY --from=cli /opt/java/openjdk "$JAVA_HOME"
# Flink's scripts ask for a Security Manager, with which Java 25 does not start.
RUN sed -i 's/ -Djava.security.manager=allow//' "$FLINK_HOME/bin/config.sh"
# A new volume takes the owner of the folder that it is mounted on.
RUN install -d -o flink -g flink /state
COPY --from=build /source/target/tapline-job.jar /opt/flink/usrlib/tapline-job.jar
COPY --chmod=755 deploy/resume-job.sh /opt/tapline/resume-job.sh
USER 9999:9999
