// A session's earlier address, which saved links still have.
export { default } from '@/app/(dashboard)/sessions/view/page';
