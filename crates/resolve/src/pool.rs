//! Bounds the memory of a request that resolves names in many files.

use std::sync::{Arc, Mutex, PoisonError};

use ast_find_project::{Project, SymbolPlan};

use crate::resolver::Resolver;

const INITIAL_MEMORY_LIMIT: usize = 192 << 20;
/// A resolver that reaches the limit after fewer requests holds files that they all need, so the limit is raised.
const MIN_REQUESTS_PER_RESOLVER: usize = 128;

/// Provides a resolver for each file, and replaces that resolver when it has grown too large. Every resolver gives the
/// same answers, but a [`crate::Binding`] or a [`crate::FileIndex`] is valid only for the one that returned it.
pub struct ResolverPool {
    project: Arc<Project>,
    plan: Arc<dyn SymbolPlan>,
    state: Mutex<State>,
}

struct State {
    resolver: Option<Arc<Resolver>>,
    request_count: usize,
    memory_limit: usize,
}

impl ResolverPool {
    /// Creates a pool whose resolvers load files according to `plan`. Reads no file.
    pub fn new(project: Arc<Project>, plan: Arc<dyn SymbolPlan>) -> ResolverPool {
        let state = State { resolver: None, request_count: 0, memory_limit: INITIAL_MEMORY_LIMIT };
        ResolverPool { project, plan, state: Mutex::new(state) }
    }

    /// Returns the resolver for the next file.
    pub fn acquire_resolver(&self) -> Arc<Resolver> {
        // Declared before the guard, so that it is freed after the lock is released.
        let mut _retired = None;
        let mut state = self.state.lock().unwrap_or_else(PoisonError::into_inner);
        if state.resolver.as_ref().is_some_and(|resolver| resolver.store.estimate_memory() > state.memory_limit) {
            if state.request_count < MIN_REQUESTS_PER_RESOLVER {
                state.memory_limit += state.memory_limit / 2;
            } else {
                (_retired, state.request_count) = (state.resolver.take(), 0);
            }
        }
        state.request_count += 1;
        let create_resolver = || Arc::new(Resolver::with_plan(self.project.clone(), self.plan.clone()));
        state.resolver.get_or_insert_with(create_resolver).clone()
    }
}
