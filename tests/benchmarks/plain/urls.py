from django.db import transaction
from django.db.models import prefetch_related_objects
from rest_framework import routers, serializers, viewsets

from tests.benchmarks.plain.models import Claim, Evidence


class EvidenceSerializer(serializers.ModelSerializer):
    class Meta:
        model = Evidence
        fields = ["source", "quote"]


class ClaimsSerializer(serializers.ListSerializer):
    @transaction.atomic
    def create(self, validated_data):
        quotes = [each.pop("evidence") for each in validated_data]
        claims = Claim.objects.bulk_create(Claim(**each) for each in validated_data)
        Evidence.objects.bulk_create(
            Evidence(claim=claim, **item)
            for claim, items in zip(claims, quotes, strict=True)
            for item in items
        )
        prefetch_related_objects(claims, "evidence")
        return claims


class ClaimSerializer(serializers.ModelSerializer):
    evidence = EvidenceSerializer(many=True)

    class Meta:
        model = Claim
        fields = ["id", "statement", "kind", "strength", "falsification", "created_at", "evidence"]
        list_serializer_class = ClaimsSerializer

    def create(self, validated_data):
        return ClaimsSerializer(child=ClaimSerializer()).create([validated_data])[0]


class ClaimViewSet(viewsets.ModelViewSet):
    queryset = Claim.objects.all()

    def get_serializer(self, *args, **kwargs):
        return ClaimSerializer(*args, many=isinstance(kwargs.get("data"), list), **kwargs)

    def perform_create(self, serializer):
        serializer.save(author=self.request.user)


router = routers.SimpleRouter()
router.register("claims", ClaimViewSet)
urlpatterns = router.urls
