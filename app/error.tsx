'use client';

// Catches what the dashboard's own boundary cannot: a failure in its layout.
export { default } from './(dashboard)/error';
