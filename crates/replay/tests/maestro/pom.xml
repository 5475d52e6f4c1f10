<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>org.example</groupId>
  <artifactId>maestro-parser</artifactId>
  <version>1</version>
  <dependencies>
    <dependency>
      <groupId>dev.mobile</groupId>
      <artifactId>maestro-orchestra</artifactId>
      <version>2.10.0</version>
      <!-- The parser runs no JavaScript and drives no browser. -->
      <exclusions>
        <exclusion><groupId>org.graalvm.js</groupId><artifactId>*</artifactId></exclusion>
        <exclusion><groupId>org.seleniumhq.selenium</groupId><artifactId>*</artifactId></exclusion>
      </exclusions>
    </dependency>
  </dependencies>
</project>
