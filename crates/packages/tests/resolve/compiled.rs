//! Tests import resolution for Go, Rust, the JVM and .NET.

use crate::{Ecosystem, assert_resolutions};

#[test]
fn resolves_go_modules() {
    assert_resolutions(
        Ecosystem::Go,
        r#"
--- go.work
use (
	./app
	./lib // shared
)
--- lib/go.mod module "x.io/lib"
--- app/go.mod
module x.io/app // ours
require cloud.google.com/go v1.0.0
require (
	cloud.google.com/go/storage v1.0.0 // indirect
	x.io/app/client v1.0.0
	x.io/near v1.0.0
	x.io/fork v1.0.0
)
replace x.io/near v1.0.0 => ../near
replace x.io/fork => y.io/fork v1.0.0
--- app/cmd/a.go
"#,
        "
        app/cmd/a.go net/http stdlib net/http
        app/cmd/a.go C stdlib C
        app/cmd/a.go x.io/app/internal/a local x.io/app
        app/cmd/a.go x.io/application external x.io/application
        app/cmd/a.go x.io/app/client external x.io/app/client
        app/cmd/a.go x.io/lib/a local x.io/lib
        app/cmd/a.go x.io/near local x.io/near
        app/cmd/a.go x.io/fork/a external x.io/fork
        app/cmd/a.go cloud.google.com/go/storage/a external cloud.google.com/go/storage
        app/cmd/a.go cloud.google.com/go/civil external cloud.google.com/go",
    );
}

#[test]
fn resolves_go_imports_without_manifest() {
    assert_resolutions(
        Ecosystem::Go,
        "--- a.go\n--- src/github.com/me/p/a.go",
        "
        a.go ./b relative -
        a.go github.com/a/b/v2/c external github.com/a/b/v2
        a.go github.com/a/b/v1 external github.com/a/b
        a.go gopkg.in/yaml.v3 external gopkg.in/yaml.v3
        a.go myapp/db local myapp
        src/github.com/me/p/a.go github.com/me/p/b local github.com/me/p",
    );
}

#[test]
fn resolves_cargo_workspace_crates() {
    assert_resolutions(
        Ecosystem::Cargo,
        r#"
--- Cargo.toml
[workspace.dependencies]
json = { package = "serde_json", version = "1" }
my-util = { path = "util" }
[patch.crates-io]
forked = { path = "forked" }
--- util/Cargo.toml
package.name = "my-util"
lib.name = "helpers"
--- app/Cargo.toml
package.name = "my-app"
dependencies = { json.workspace = true, my-util.workspace = true, md-5 = "1", log = "1", serde = "1", forked = "1" }
target.'cfg(unix)'.dev-dependencies.tokio-test = "1"
--- app/src/lib.rs
extern crate alloc as heap;
#[cfg(feature = "a")] pub(crate) mod log;
mod serde {}
// mod ghost;
macro_rules! shout {}
use std::{io::{self, Read}, // notes
    fmt as format};
use json::value;
mod tests {
    use super::*;
}
--- app/src/b.rs
use super::*;
"#,
        "
        app/src/lib.rs std::io::Read stdlib std
        app/src/lib.rs crate::a relative -
        app/src/lib.rs super::* relative -
        app/src/lib.rs Kind::* relative -
        app/src/lib.rs Option::* stdlib std
        app/src/lib.rs log::X relative -
        app/src/lib.rs ::log::X external log
        app/src/lib.rs serde::X external serde
        app/src/lib.rs ghost::X external ghost
        app/src/lib.rs shout relative -
        app/src/lib.rs io::Write stdlib std
        app/src/lib.rs format::Debug stdlib std
        app/src/lib.rs value::Value external serde_json
        app/src/lib.rs tokio_test external tokio-test
        app/src/lib.rs md5::Md5 external md-5
        app/src/lib.rs helpers::a local my-util
        app/src/lib.rs forked local forked
        app/src/b.rs my_app::a local my-app
        app/src/b.rs log::info external log
        app/src/b.rs heap::vec stdlib alloc
        app/src/b.rs globbed::a relative -",
    );
}

#[test]
fn resolves_rust_2015_paths_from_crate_root() {
    assert_resolutions(
        Ecosystem::Cargo,
        "
--- Cargo.toml package.name = 'old'
--- src/lib.rs mod constant;
--- src/a.rs use {Ident, constant};
",
        "
        src/a.rs Ident relative -
        src/a.rs constant relative -
        src/a.rs ::constant::X relative -",
    );
}

#[test]
fn resolves_jvm_packages_across_modules() {
    assert_resolutions(
        Ecosystem::Jvm,
        "
--- settings.gradle
--- libs/core/src/main/kotlin/org/acme/core/Core.kt
--- app/src/main/java/org/acme/app/App.java
--- app/src/test/java/org/acme/it/T.java
/*
package wrong;
*/ package org.acme.it;
--- short/ui/V.kt package io.flat.ui
--- short/ui/S.scala
package io.flat
package ui
",
        "
        app/src/test/java/org/acme/it/T.java java.util.* stdlib java.util
        app/src/test/java/org/acme/it/T.java java.util.concurrent.Future stdlib java.util
        app/src/test/java/org/acme/it/T.java javax.xml.parsers.SAXParser stdlib javax.xml
        app/src/test/java/org/acme/it/T.java javax.xml.bind.JAXB external javax.xml.bind
        app/src/test/java/org/acme/it/T.java javax.inject.Inject external javax.inject
        app/src/test/java/org/acme/it/T.java org.junit.Assert.assertEquals external org.junit
        app/src/test/java/org/acme/it/T.java org.acme.app.App local org.acme.app
        app/src/test/java/org/acme/it/T.java org.acme.core.gen.R local org.acme.core.gen
        app/src/test/java/org/acme/it/T.java org.acme.sdk.Client external org.acme.sdk
        app/src/test/java/org/acme/it/T.java wrong.X external wrong
        short/ui/V.kt io.flat.data.load local io.flat.data
        short/ui/V.kt kotlinx.coroutines.launch external kotlinx.coroutines
        short/ui/S.scala io.flat.data.Row local io.flat.data",
    );
}

#[test]
fn resolves_dotnet_solution_namespaces() {
    assert_resolutions(
        Ecosystem::Dotnet,
        r#"
--- All.sln Project("{1}") = "Tools", "tools\Tools.csproj", "{2}"
--- tools/Tools.csproj <Project/>
--- lib/Lib.csproj <Project><PropertyGroup><RootNamespace>Acme.Core</RootNamespace></PropertyGroup>
<ItemGroup><PackageReference Include="xunit"/></ItemGroup></Project>
--- web/Web.csproj <Project Sdk="Microsoft.NET.Sdk.Web"><ItemGroup><ProjectReference Include="..\lib\Lib.csproj"/>
<PackageReference Include="System.CommandLine"/><PackageReference Include="Acme.Sdk"/></ItemGroup></Project>
--- web/A.cs namespace Shop.Pages;
"#,
        "
        web/A.cs System.IO.Pipes stdlib System.IO
        web/A.cs Microsoft.AspNetCore.Mvc stdlib Microsoft.AspNetCore
        web/A.cs System.CommandLine.Parsing external System.CommandLine
        web/A.cs Xunit external xunit
        web/A.cs Acme.Sdk.Auth external Acme.Sdk
        web/A.cs Acme.Core.Data local Acme.Core
        web/A.cs Tools local Tools
        web/A.cs Shop.Models local Shop
        web/A.cs Newtonsoft.Json.Linq external Newtonsoft.Json",
    );
}
