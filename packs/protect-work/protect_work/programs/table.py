"""Commands that destroy databases, volumes, clusters and cloud resources.

A row is a program, then the words that must follow it in that order, options aside.

    a|b     either one; `*` stands for any characters      ...      any words in between
    --flag  must be given, anywhere                        !word    must not be given
"""

from __future__ import annotations

# Stands for what a listing of all of a Redis database's keys prints.
ALL_KEYS = "…every-key"

DATABASES = f"""
dropdb|dropuser|pg_dropcluster
pg_restore --clean|-c --dbname|-d
mysqladmin|mariadb-admin drop
mongorestore --drop !--dryRun
redis-cli|valkey-cli flushall|flushdb
redis-cli|valkey-cli del|unlink {ALL_KEYS}
prisma migrate reset
prisma db push --force-reset|--accept-data-loss
drizzle-kit push --force
supabase db reset --linked|--db-url
supabase projects|branches delete
rails|rake ... db:drop*|db:reset|db:purge*|db:schema:load|db:truncate_all|db:migrate:reset
rails|rake ... db:seed:replant
artisan migrate:fresh|migrate:refresh|migrate:reset|db:wipe !--pretend
manage.py|django-admin flush|reset_db|reset_schema
manage.py|django-admin migrate * zero !--plan
console doctrine:database:drop|doctrine:schema:drop --force
alembic downgrade base !--sql
flask db downgrade base !--sql
flask db reset
mix ... ecto.drop|ecto.reset
sequelize|sequelize-cli db:drop|db:migrate:undo:all
typeorm* schema:drop
knex migrate:rollback --all
flyway clean
gradle*|mvn* ... flywayClean|flyway:clean|liquibase:dropAll
liquibase drop-all|dropAll
dotnet ef database drop
diesel|sqlx database|db reset|drop
dbmate|migrate drop
goose ... reset
wp db reset|drop|clean
turso db destroy
pscale database|branch delete
neon|neonctl projects|branches|databases delete
curl -X|--request DELETE ... *:9200/*|*/_all !*/_doc/*
firebase* firestore:delete|database:remove|firestore:databases:delete
"""

INFRASTRUCTURE = """
terraform|tofu|terragrunt destroy
terraform|tofu|terragrunt apply -destroy|--destroy
terragrunt run-all|run destroy
terraform|tofu workspace delete -force
pulumi destroy|down !--preview-only
pulumi stack rm
cdk|aws-cdk|cdktf*|vagrant|sst destroy
serverless|sls|sst remove
sam|amplify delete
azd down
kubectl|oc|k delete ns|ns/*|namespace*|project*|pv|pv/*|pvc*|*,pvc*|persistentvolume*|crd*
kubectl|oc|k delete statefulset*|sts|sts/*|customresourcedefinition*|node*
kubectl|oc|k delete all|deploy*|secret* --all|-A|--all-namespaces
helm uninstall|delete|del
eksctl delete
kops delete cluster --yes
docker|podman volume rm|remove|prune
docker|podman system prune --volumes
podman system reset
docker|podman compose down|rm -v|--volumes
docker-compose|podman-compose down|rm -v|--volumes
aws s3 rb
aws kms schedule-key-deletion
aws s3 rm
aws s3 sync * s3://* --delete
aws * delete-*|terminate-*|purge-*|batch-delete-* !delete-message*|delete-tags
gcloud ... delete
gcloud storage rm
gsutil rb|rm
gsutil rsync * gs://* -d !-n
bq rm
az ... delete|purge|delete-batch
doctl|hcloud|linode-cli|scw|openstack ... delete|destroy|rm
rclone purge|delete
s3cmd|s5cmd|mc rb|rm|del
heroku pg:reset|apps:destroy|apps:delete|destroy|addons:destroy
fly|flyctl destroy
fly|flyctl apps|volumes|volume|vol|postgres destroy|delete
railway delete
railway volume|environment delete
vercel remove|rm
vercel project remove|rm
netlify* sites:delete
wrangler delete
wrangler d1|r2|kv|kv:namespace ... delete
gh|glab repo delete
kafka-topics* --delete
p4 obliterate -y
p4 shelve -d
mkfs*|mke2fs|blkdiscard|lvremove|vgremove ... /dev/*
wipefs -a|--all !-n
zfs|zpool destroy !-n
diskutil erase*
crontab -r
userdel -r|--remove
"""

# With one of these, no row applies.
REHEARSALS = ("--dry-run", "--dryrun", "--help", "-help", "help", "--what-if")
